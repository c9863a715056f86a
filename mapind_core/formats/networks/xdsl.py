"""Reading GeNIe's XDSL. `xdsl_question` reads what the file asks of its network, and `xdsl_writer` writes both."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import check_items
from mapind_core.formats import file_notes
from mapind_core.formats.faults import fault, located, noisy, not_chance
from mapind_core.formats.networks import noisy_max, xdsl_bounds, xdsl_question, xdsl_sums
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import described, label_properties, numbers_in, position
from mapind_core.formats.networks.drafts import Draft, Drafts, UtilityDraft
from mapind_core.formats.networks.elements import Element
from mapind_core.formats.networks.linear import Linear, Sum, read_sum, steps, worked_out
from mapind_core.formats.networks.tokens import IDENTIFIER
from mapind_core.formats.networks.unrolling import Instance, instances
from mapind_core.network.nodes import Position, interval_words, intervals

APP = "mapind"
# XDSL has no place for these properties, so they are the last lines of a comment.
NODE_PROPERTIES = ("units", "entered", "edges")
NETWORK_PROPERTIES = ("credit",)
_KINDS = ("cpt", "deterministic", "equation", "noisymax", "decision")
_UTILITIES = ("utility", *xdsl_sums.SUMS)
_MADE_LABEL = re.compile(r"F[0-9]+")  # GeNIe numbers the states of its diagnostic targets so
_MOST_TITLE = 60  # characters of a submodel's name, which is copied into many labels
_SLICE_GAP = 200  # pixels between the centres of two slices' nearest nodes


def read(root: Element) -> Contents:
    """Read a GeNIe file, with its targets, cases and costs."""
    extensions = [element for extension in root.all("extensions") for element in extension.descendants()]
    looks = {element.id: element for element in extensions if element.tag == "node"}
    genie = next((element for element in extensions if element.tag == "genie"), root)
    app = genie.attributes.get("app", "")
    nodes, drafts = instances(root, looks), Drafts()
    slice_width, labels = _slice_width(nodes, looks), _labels(extensions, looks)
    for instance in nodes:
        _check_kind(instance, app)
        if instance.time == 1:
            drafts.notes.add(file_notes.UNROLLED, instance.node.id)
        properties = _looks(instance, looks.get(instance.node.id), labels.get(instance.node.id, ""), app, slice_width)
        if instance.node.tag in _UTILITIES:
            drafts.declare_utility(instance.name, instance.node.line, properties)
        else:
            _declare(drafts, instance, properties, app)
    # Every table is measured against the limits before any is expanded.
    tables = [
        (draft, instance.table)
        for instance in nodes
        if instance.table.tag not in xdsl_sums.SUMS
        and (draft := drafts.connect(instance.name, instance.parents, instance.table.line))
    ]
    _fill_equations([(draft, table) for draft, table in tables if draft.states is None])
    for draft, table in tables:
        if draft.states is not None:
            _fill(draft, table)
    xdsl_sums.fold(drafts, [instance for instance in nodes if instance.table.tag in xdsl_sums.SUMS])
    about = _comment(genie, app, NETWORK_PROPERTIES)
    network = drafts.network(genie.attributes.get("name", root.id), about.get("credit", ""), about["description"])
    drafts.notes.add(file_notes.FAR_BOUNDS, *xdsl_bounds.far_bounds(root, network))
    return xdsl_question.read(root, nodes, network, drafts.notes)


def _check_kind(instance: Instance, app: str) -> None:
    table = instance.table
    if table.tag == "noisyadder":
        raise noisy(table.line, table.id, "noisy-adder")
    if table.tag not in _KINDS + _UTILITIES:
        raise not_chance(table.line, table.id, table.tag)
    if app == "aGrUM 3.3.1" and len(instance.parents) > 1:
        raise fault(
            table.line,
            f"pyAgrum 3.3.1 wrote this file, and orders the table of {table.id!r} unlike GeNIe, "
            "so its meaning is unclear. In pyAgrum, save the network as BIF.",
        )


def _labels(extensions: list[Element], looks: dict[str, Element]) -> dict[str, str]:
    """Return each node's label. Where one repeats, the submodels around the node follow it, as far out as it takes."""
    labels = {name: look.text_of("name") or name for name, look in looks.items()}
    around: dict[str, list[str]] = {name: [] for name in looks}  # from the outermost in
    for submodel in (element for element in extensions if element.tag == "submodel"):
        title = submodel.text_of("name") or submodel.id
        for look in (element for element in submodel.descendants() if element.tag == "node"):
            around[look.id].append(title[:_MOST_TITLE])
    told = dict(labels)
    for depth in range(1, max(map(len, around.values()), default=0) + 1):
        counts = Counter(told.values())
        for name, submodels in around.items():
            if submodels and counts[told[name]] > 1:
                told[name] = f"{labels[name]} ({' / '.join(submodels[-depth:])})"
    return told


def _looks(instance: Instance, look: Element | None, label: str, app: str, slice_width: float) -> dict[str, str]:
    """Return the properties that GeNIe keeps apart from a node's numbers."""
    properties = {"label": label}
    if look is not None:
        properties |= _comment(look, app, NODE_PROPERTIES)
        commented = look.all("state")
        comments = (_comment(state, app)["description"] for state in commented)
        properties["description"] = described(properties["description"], (state.id for state in commented), comments)
        if centre := _centre(look):
            properties["position"] = f"{centre[0] + instance.time * slice_width} {centre[1]}"
    if instance.time > 0:
        properties["label"] = f"{label or instance.node.id} (t={instance.time})"
    return properties


def _declare(drafts: Drafts, instance: Instance, looks: dict[str, str], app: str) -> None:
    node = instance.node
    states = None if node.tag == "equation" else _states(node)
    properties = {"edges": node.text_of("intervals"), "choice": "yes" if node.tag == "decision" else "", **looks}
    labels = [state.attributes.get("label", "") for state in node.all("state")]
    properties |= label_properties("" if app != APP and _MADE_LABEL.fullmatch(label) else label for label in labels)
    if node.all("pointvalues") and states != node.text_of("pointvalues").split():
        drafts.notes.add(file_notes.STATE_VALUES, instance.name)
    drafts.declare(instance.name, node.line, states, properties)


def _states(node: Element) -> list[str]:
    """Return a node's states. A node with intervals or values need not name its states."""
    names = [state.id for state in node.all("state")]
    if any(names):
        return names
    edges = numbers_in(node.text_of("intervals"))
    check_items(len(edges), node.line)
    return [interval_words(low, high) for low, high in intervals(edges)] or node.text_of("pointvalues").split()


def _comment(owner: Element, app: str, keys: tuple[str, ...] = ()) -> dict[str, str]:
    """Return the description in an element's comment, and the properties that follow it there."""
    text = "\n".join(comment.text for comment in owner.all("comment"))
    if app != APP:
        text = text.replace("\\n", "\n")  # how GeNIe writes a line's end
    lines, properties = text.rsplit("\n", len(keys)), {}
    while lines and lines[-1].startswith(tuple(f"{key} = " for key in keys)):
        key, _, value = lines.pop().partition(" = ")
        properties[key] = value
    return {**properties, "description": "\n".join(lines)}


def _centre(look: Element) -> Position | None:
    """Return the centre of a node's box. A box is given as left, top, right and bottom."""
    box = look.text_of("position").split(maxsplit=4)
    first, second = position(" ".join(box[:2])), position(" ".join(box[2:]))
    return ((first[0] + second[0]) / 2, (first[1] + second[1]) / 2) if first and second else None


def _slice_width(nodes: list[Instance], looks: dict[str, Element]) -> float:
    """Return how far each slice is drawn to the right of the one before."""
    plate = [looks[instance.node.id] for instance in nodes if instance.time == 1 and instance.node.id in looks]
    xs = [centre[0] for look in plate if (centre := _centre(look))]
    return max(xs) - min(xs) + _SLICE_GAP if xs else 0.0


def _fill(draft: Draft, table: Element) -> None:
    if isinstance(draft, UtilityDraft):
        draft.line = table.one("utilities").line
        draft.fill(table.one("utilities").numbers(draft.name))
    elif table.tag == "deterministic":
        index = {state: i for i, state in enumerate(draft.states or ())}
        words = re.finditer(r"\S+", table.one("resultingstates").text)
        draft.fill(draft.certain_table((word[0] for word in words), index.get))
    elif table.tag == "noisymax" and draft.rows:
        strengths = table.one("strengths").numbers(draft.name) if table.all("strengths") else []
        draft.fill(noisy_max.table(draft, strengths, table.one("parameters").numbers(draft.name)))
        draft.notes.add(file_notes.NOISY_MAX, draft.name)
    else:
        draft.fill(table.one("parameters" if table.tag == "noisymax" else "probabilities").numbers(draft.name))


def _fill_equations(nodes: list[tuple[Draft, Element]]) -> None:
    work = 0  # an equation counts once for each row, as it would if the file spelt the rows out
    for draft, node in nodes:
        definition = node.one("definition")
        try:
            equation = _equation(draft.name, definition)
            work += math.prod(draft.rows) * steps(equation)
            check_items(work, definition.line)
            with located(definition.line):
                normals = list(_normals(draft, equation))
        except TooLarge:
            raise
        except MapindError as error:
            raise MapindError(
                f"{error} The equation of {draft.name!r} must be linear terms plus one Normal(mean, std), "
                "which Choose may pick by a discrete parent. For any other, discretise the network in GeNIe."
            ) from None
        draft.fill_normals(normals)


def _equation(name: str, definition: Element) -> Sum:
    tokens = definition.tokens()
    if tokens.match(IDENTIFIER) != name or not tokens.take("="):
        raise fault(tokens.line, f"Expected the equation to start with '{name}='.")
    equation = read_sum(tokens)
    if not tokens.ended:
        raise tokens.expected("'+', '-' or '*'")
    return equation


def _normals(draft: Draft, equation: Sum) -> Iterator[Linear]:
    parents = [parent.name for parent in draft.discrete_parents]
    for states in product(*map(range, draft.rows)):
        normal = worked_out(equation, dict(zip(parents, zip(states, draft.rows, strict=True), strict=True)))
        if normal.normals != 1:
            raise MapindError(f"The equation has {normal.normals} Normal terms.")
        yield normal
