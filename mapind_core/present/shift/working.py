"""Show the working for a continuous answer: the conditional mean, each outcome's distance, and the paper's criteria."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from markupsafe import Markup

from mapind_core.base.criterion import JENSEN_SHANNON
from mapind_core.base.phrases import joined
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.present import markup, sentences
from mapind_core.present.sentences import named, number, percent
from mapind_core.present.stability import working
from mapind_core.stability.shift.profile import Snapshot
from mapind_core.stability.shift.working import ShiftWorking

if TYPE_CHECKING:
    from mapind_core.present.answer.continuous import ContinuousVoice

MOST_EQUATIONS = 3  # hypothesis nodes whose conditional means are written out


def of_shift(voice: "ContinuousVoice", found: ShiftWorking) -> Markup:
    """Lay out the working for an answer that is a number."""
    row, network = found.row, voice.network
    between = "the densities" if row.distance == JENSEN_SHANNON else "the modes"
    written = _written(network, voice.explanation.assignment, voice.explanation.std)
    now = [sentences.setting(network, name, value) for name, value in written.items()]
    opening = (
        f"h* is {joined(now)}. The distance is {sentences.DISTANCE_NAMES[row.distance]}, "
        f"between {between} before and after r, and ε is {voice.amount(row.epsilon)}."
    )
    summed = [*zip(found.chances, found.outcomes, strict=False)]
    kept = [chance for chance, seen in summed if seen.distance <= row.epsilon]
    return working.together(
        markup.block(opening),
        *_equations(voice, found),
        _table(voice, found),
        _mean_distance(voice, found),
        working.total(voice.STRENGTH, row, kept, found.rest),
        markup.caption(" ".join(filter(None, _notes(voice, found)))),
    )


def _equations(voice: "ContinuousVoice", found: ShiftWorking) -> Iterator[Markup]:
    network, explanation, centre = voice.network, voice.explanation, found.centre or {}
    for name, slopes in list((found.slopes or {}).items())[:MOST_EQUATIONS]:
        terms = []
        for member, slope in slopes.items():
            away = f"{named(network, member)} {_signed(-centre[member], found.spreads[member])}"
            terms += [" ", markup.tag("span", f"{_signed(slope)} × ({away})", cls="mi-term")]
        before = number(explanation.assignment[name], explanation.std[name])
        yield markup.block(f"E[{named(network, name)} | r, e] = {before}", *terms)


def _table(voice: "ContinuousVoice", found: ShiftWorking) -> Markup:
    network, row, summed = voice.network, found.row, bool(found.chances)
    # A mixture's mode is not its mean, and the distance is measured from the mode.
    mixed = any(len(seen.weights) > 1 for seen in found.outcomes)
    about = "about " if row.distance == JENSEN_SHANNON and len(voice.explanation.hypothesis) > 1 else ""

    def values(point: Array) -> str:
        return ", ".join(map(number, point.tolist(), voice.explanation.std.values()))

    def cells(seen: Snapshot) -> list[str]:
        outcome = ", ".join(_written(network, seen.outcome, found.spreads).values())
        mean = values(seen.weights @ seen.means)
        side = markup.tag("b", "≤ ε") if seen.distance <= row.epsilon else "> ε"
        distance = Markup(" ").join([f"{about}{voice.amount(seen.distance)}", side])
        return [outcome, f"{mean} (mode {values(seen.mode)})" if mixed else mean, distance]

    head = [working.heading(network, found.outcomes[0].outcome), "E[H | r, e]", "Distance"]
    rows = [head, *map(cells, found.outcomes)]
    if summed:
        chances = [percent(chance, certain=len(found.chances) == 1) for chance in found.chances]
        for line, chance in zip(rows, ["P(r | e)", *chances], strict=True):
            line.insert(1, chance)
    return markup.table([*rows, *working.rest_line(found.rest)])


def _mean_distance(voice: "ContinuousVoice", found: ShiftWorking) -> Markup:
    terms = [f"{percent(p)} × {number(seen.distance)}" for p, seen in zip(found.chances, found.outcomes, strict=False)]
    terms += [number(found.rest_distance)] if found.rest.outcomes else []
    steps, rounded = (f"{' + '.join(terms)} = ", " The terms are rounded.") if len(terms) > 1 else ("", "")
    result = markup.tag("b", voice.worth(found.row))
    return markup.block(markup.term("mean distance"), f" = {steps}", result, f".{rounded}")


def _notes(voice: "ContinuousVoice", found: ShiftWorking) -> Iterator[str]:
    row, network, hypothesis = found.row, voice.network, voice.explanation.hypothesis
    yield working.idle(network, found.idle)
    if len(hypothesis) > 1:
        yield f"Each mean gives {sentences.names(network, hypothesis)}."
    if not found.chances:
        how = "are estimated by sampling" if row.estimated else "count every outcome"
        yield f"The rows are examples: the two figures {how}."
    if row.worst_distance and row.coverage is not None:
        yield (
            f"The first and the last are worst points at d = {number(row.d)}, which covers {percent(row.coverage)} of "
            "outcomes."
        )
        if len(hypothesis) == 1 and row.distance != JENSEN_SHANNON:
            yield (
                f"The move is normal, with a standard deviation of s = {voice.amount(row.worst_distance / row.d)}. So "
                "the mean distance is s√(2/π), and the ε-strength is 2Φ(ε/s) − 1."
            )


def _signed(value: float, spread: float = 0.0) -> str:
    return f"{'−' if value < 0 else '+'} {number(abs(value), spread)}"


def _written(network: Network, values: Mapping[str, str | float], spreads: Mapping[str, float]) -> dict[str, str]:
    """Write each state, and each value with the digits that its node's spread calls for."""
    return {
        name: network.state_title(name, value)
        if isinstance(value, str)
        else sentences.quantity(network, name, value, spreads[name])
        for name, value in values.items()
    }
