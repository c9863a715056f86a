"""Netica's text format, DNET."""

import math
import re
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from mapind_core.formats import file_notes
from mapind_core.formats.faults import dynamic, fault, not_chance
from mapind_core.formats.networks.attributes import Attributes
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import described, label_properties, numbers_in
from mapind_core.formats.networks.drafts import NO_STATE, Draft, Drafts, UtilityDraft
from mapind_core.formats.networks.tokens import C_COMMENT, Tokens
from mapind_core.network.checks import repeated
from mapind_core.network.nodes import are_edges, interval_at
from mapind_core.question import Question

_WORD = r'[^\s(){}=;",/]++'
_CONSTANTS = ("constant", "assume")  # ASSUME is the older word
# In a table: no number was given, or the row's parents cannot occur together, or the row is certain of one state.
_UNDEFINED, _IMPOSSIBLE = ("*", "@undef"), "@imposs"
_GAP = re.compile(r"\*|@undef\b|@imposs\b", re.IGNORECASE)
_MARK = re.compile(rf"{_GAP.pattern}|#[0-9]{{1,9}}\b", re.IGNORECASE)


@dataclass
class _Blocks:
    nodes: list[tuple[str, Attributes]] = field(default_factory=list)
    classes: dict[str, Attributes] = field(default_factory=dict)  # from `define node`, for nodes to inherit from


def read(text: str) -> Contents:
    """Read a Netica text file, with the findings that it stores."""
    tokens, drafts, blocks = Tokens(text, C_COMMENT, _WORD), Drafts(), _Blocks()
    if not tokens.keyword("bnet"):
        raise tokens.expected("'bnet'")
    network_name, net = tokens.name("the network's name"), _block(tokens, blocks)
    if not tokens.ended:
        raise tokens.expected("the end of the file after its one network")
    for name, node in blocks.nodes:
        _declare(drafts, name, node)
    tables = [
        (draft, node)
        for name, node in blocks.nodes
        if (draft := drafts.connect(name, node.names("parents"), node.line))
    ]
    for draft, node in tables:
        if isinstance(draft, UtilityDraft):
            _fill_utility(drafts, draft, node)
        else:
            _fill(draft, node)
    drafts.fill_missing()
    network = drafts.network(net.text("title") or network_name, description=net.text("comment"))
    findings = {name: _finding(drafts[name], node) for name, node in blocks.nodes if name in network}
    evidence = {name: state for name, state in findings.items() if state is not None}
    drafts.notes.add(file_notes.STORED_FINDINGS, *evidence)
    return Contents(Question(network, evidence), drafts.notes.mentions(network))


def _block(tokens: Tokens, blocks: _Blocks | None = None, visual: bool = False) -> Attributes:
    """Read the network's block, whose nodes go into `blocks`, or a node's, or the block of a node's looks."""
    block = Attributes(tokens, tokens.line)
    tokens.expect("{")
    while not tokens.take("}"):
        is_class = tokens.keyword("define") is not None
        key = tokens.name("an attribute or '}'").lower()
        if tokens.take("="):
            block.remember(key)
            continue
        name = "" if tokens.at("{") else tokens.name(f"'=' or a name after {key!r}")
        bases = []
        if tokens.take("("):
            bases = tokens.names(")", "a class's name or ')'")
            tokens.expect(")")
        if key == "node" and blocks is not None:
            node = _inheriting(name, _block(tokens), bases, blocks.classes)
            if is_class:
                blocks.classes[name] = node
            else:
                blocks.nodes.append((name, node))
        elif key == "param" and blocks is not None:
            _refuse_fragment(name, _block(tokens))
        elif key == "visual" and blocks is None and not visual:
            if centre := _block(tokens, visual=True).spans.get("center"):
                block.spans.setdefault("center", centre)
        else:
            tokens.skip_block()
            tokens.take(";")
    tokens.take(";")
    return block


def _refuse_fragment(name: str, node: Attributes) -> None:
    """Netica saves the loose end of a link as a node of its own kind."""
    if node.text("kind").lower() == "disconnected":
        advice = "In Netica, connect it to a parent or paste the fragment into its network, and save that."
        raise fault(node.line, f"This is a fragment of a network: the link {name!r} is disconnected. {advice}")


def _inheriting(name: str, node: Attributes, bases: list[str], classes: dict[str, Attributes]) -> Attributes:
    """Return the node with each attribute that it lacks taken from its classes."""
    inherited: dict[str, tuple[int, int]] = {}
    for base in bases:
        if base not in classes:
            raise fault(node.line, f"Node {name!r} inherits from {base!r}, which is not defined before it.")
        for key, (start, end) in classes[base].spans.items():
            # A value costs as much in each heir as if it were written there.
            node.tokens.count(1 + (end - start) // 100)
            if key not in node and inherited.setdefault(key, (start, end)) != (start, end):
                advice = "Give it in the node itself, or save the network again in Netica."
                raise fault(node.line, f"Node {name!r} inherits {key!r} from two classes. {advice}")
    node.spans.update(inherited)
    return node


def _declare(drafts: Drafts, name: str, node: Attributes) -> None:
    _refuse_fragment(name, node)
    kind = node.text("kind").lower() or "nature"
    if kind in _CONSTANTS:
        drafts.leave_out(name, "constant")
        drafts.notes.add(file_notes.CONSTANTS, name)
        return
    if kind not in ("nature", "decision", "utility"):
        raise not_chance(node.line, name, kind)
    if any(delay != "0" for delay in node.names("delays")):
        raise dynamic(node.line)
    if kind == "nature" and "equation" in node and "probs" not in node and "functable" not in node:
        advice = "In Netica, choose Table > Equation to Table and save again."
        raise fault(node.line, f"The table of {name!r} is given only as an equation. {advice}")
    states, levels = [] if kind == "utility" else _states(name, node), node.names("levels")
    properties = {
        "label": node.text("title"),
        "units": node.text("units"),
        "position": node.raw("center"),
        "description": described(node.text("comment"), states, node.slots("statecomments")),
        "choice": "yes" if kind == "decision" else "",
        "edges": " ".join(levels) if _is_continuous(node) else "",
        **label_properties(node.slots("statetitles")),
    }
    if kind == "utility":
        drafts.declare_utility(name, node.line, properties)
        return
    if levels and levels != states and not _is_continuous(node):
        drafts.notes.add(file_notes.STATE_VALUES, name)
    drafts.declare(name, node.line, states, properties)


def _is_continuous(node: Attributes) -> bool:
    return node.text("discrete").lower() == "false"


def _states(name: str, node: Attributes) -> list[str]:
    """States that have no names are called by their titles, their levels or their numbers."""
    names, titles, levels = node.names("states"), node.slots("statetitles"), node.names("levels")
    if names and all(names):
        return names
    if titles and all(titles) and repeated(titles) is None:
        return titles
    if levels and _is_continuous(node):
        return [low if low == high else f"{low} to {high}" for low, high in pairwise(levels)]
    if levels:
        return levels
    count = node.open("numstates").whole_number("the number of states") if "numstates" in node else len(names or titles)
    if count == 0:
        raise fault(node.line, f"Node {name!r} has no states. In Netica, give it states or discretise it.")
    node.tokens.count(count)
    return [str(i) for i in range(count)]


def _state_finder(draft: Draft, node: Attributes) -> Callable[[str], int | None]:
    """Return a function that finds a state.

    A state is written as its name, as its number after #, or as a value of a node that has levels.
    """
    index = {f"#{i}": i for i in range(draft.width)} | {state: i for i, state in enumerate(draft.states or ())}
    levels = numbers_in(" ".join(node.names("levels")))
    values = {level: i for i, level in enumerate(levels)} if len(levels) == draft.width else {}
    has_intervals = are_edges(levels, draft.width)

    @lru_cache(maxsize=1024)
    def find(word: str) -> int | None:
        if word in index:
            return index[word]
        if len(numbers := numbers_in(word)) != 1:
            return None
        return interval_at(levels, numbers[0]) if has_intervals else values.get(numbers[0])

    return find


def _fill(draft: Draft, node: Attributes) -> None:
    if "probs" in node:
        draft.fill_with_gaps(draft.as_rows(_probabilities(draft, node)))
    elif "functable" in node:
        find = _state_finder(draft, node)
        gaps = (*_UNDEFINED, _IMPOSSIBLE)
        rows = draft.certain_table(node.names("functable"), lambda word: NO_STATE if word in gaps else find(word))
        draft.fill(rows)


def _fill_utility(drafts: Drafts, draft: Draft, node: Attributes) -> None:
    is_computed = "equation" in node and "functable" not in node
    if is_computed or any(key in node for key in ("probs", "states", "levels")):  # its table would hold states
        drafts.give_up_utilities(file_notes.UNTABLED_UTILITIES, draft.name)
    elif "functable" in node:
        draft.fill_with_gaps(np.asarray(_utilities(draft, node)))


def _utilities(draft: Draft, node: Attributes) -> "array[float]":
    """Return the table's numbers, with NaN where none was given."""
    tokens, numbers = node.open("functable"), array("d")
    while True:
        line, given = tokens.line, tokens.numbers(",()")
        if np.isnan(given).any():
            raise fault(line, f"The utility {draft.name!r} has 'nan' in its table, where a number is needed.")
        numbers += given
        if tokens.position >= node.spans["functable"][1]:
            return numbers
        if not tokens.match(_GAP):
            raise tokens.expected(f"a number in the functable of {draft.name!r}")
        tokens.count(1)
        numbers.append(math.nan)


def _probabilities(draft: Draft, node: Attributes) -> "array[float]":
    """Return the table's numbers, with NaN where none was given."""
    tokens, numbers = node.open("probs"), array("d")
    wanted = math.prod(draft.rows) * draft.width
    while True:
        numbers += tokens.numbers(",()")
        if tokens.position >= node.spans["probs"][1]:
            return numbers
        mark = (tokens.match(_MARK) or "").lower()
        if not mark:
            raise tokens.expected(f"a number in the probs of {draft.name!r}")
        if len(numbers) >= wanted:
            raise fault(tokens.line, f"The table of {draft.name!r} has more than its {wanted:,} numbers.")
        if mark.startswith("#"):
            if int(mark[1:]) >= draft.width:
                raise fault(tokens.line, f"The table of {draft.name!r} gives {mark!r}, which is not one of its states.")
            numbers.extend(float(state == int(mark[1:])) for state in range(draft.width))
        else:
            numbers.append(0.0 if mark == _IMPOSSIBLE else math.nan)


def _finding(draft: Draft, node: Attributes) -> str | None:
    """Return the state that was entered when the file was saved, if any."""
    word = node.text("evidence")
    index = _state_finder(draft, node)(word) if word else None
    if index is not None and draft.states is not None:
        return draft.states[index]
    if word or "likelihood" in node:
        draft.notes.add(file_notes.UNREAD_FINDINGS, draft.name)
    return None
