"""Microsoft's MSBN format, as bnlearn writes it. Rows are labelled by the indices of the parents' states."""

from mapind_core.base.limits import MAX_PARENTS
from mapind_core.formats.faults import fault, noisy
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.drafts import Drafts
from mapind_core.formats.networks.rows import Rows, declared_states
from mapind_core.formats.networks.tokens import C_COMMENT, Tokens

_WORD = r'[^\s(){}\[\]=:;|",/]++'


def read(text: str) -> Contents:
    """Read an MSBN (.dsc) file."""
    tokens, drafts = Tokens(text, C_COMMENT, _WORD), Drafts()
    tokens.keyword("belief")
    if not tokens.keyword("network"):
        raise tokens.expected("'belief network'")
    name = tokens.name("the network's name")
    tables = []  # where each starts: they are read once all nodes are known
    while not tokens.ended:
        if tokens.keyword("node"):
            _node(tokens, drafts)
        elif tokens.keyword("probability"):
            tables.append(tokens.position)
            tokens.skip_to("{")
            tokens.skip_block()
        elif tokens.keyword("properties") or tokens.at("{"):
            tokens.skip_block()
        else:
            raise tokens.expected("'node' or 'probability'")
    for start in tables:
        _table(tokens.seek(start), drafts)
    return drafts.opened(name)


def _node(tokens: Tokens, drafts: Drafts) -> None:
    line, name = tokens.line, tokens.name("the node's name")
    states: list[str] = []
    properties = {}
    tokens.expect("{")
    while not tokens.take("}"):
        key = tokens.name("an attribute or '}'").lower()
        tokens.count(1)
        if not (tokens.take(":") or tokens.take("=") or tokens.keyword("is")):
            raise tokens.expected(f"':' after {key!r}")
        if key == "type":
            states = _states(tokens, name)
        elif key == "name":
            properties["label"] = tokens.name()
        else:
            start = tokens.position
            tokens.skip_to(";")
            if key == "position":
                properties[key] = tokens.text[start : tokens.position]
        if not tokens.take(";"):
            tokens.take(",")
    drafts.declare(name, line, states, properties)


def _states(tokens: Tokens, name: str) -> list[str]:
    line = tokens.line
    count = declared_states(tokens, name)
    tokens.take("=")
    tokens.expect("{")
    states = tokens.names("}", "a state or '}'")
    tokens.expect("}")
    if len(states) != count:
        raise fault(line, f"Node {name!r} is declared with {count:,} states, but lists {len(states):,}.")
    return states


def _table(tokens: Tokens, drafts: Drafts) -> None:
    line = tokens.line
    tokens.expect("(")
    name = tokens.name("a node's name")
    draft = drafts.link(name, tokens.names(")", "a parent's name or ')'") if tokens.take("|") else [], line)
    tokens.expect(")")
    tokens.expect("{")
    rows = Rows(draft, lambda states: map(str, range(len(states))))
    while not tokens.take("}"):
        if tokens.keyword("function"):
            raise noisy(line, name)
        if tokens.keyword("default"):
            _pass_colon(tokens)
            rows.read_default(tokens)
        else:
            rows.read_row(tokens, _labels(tokens) if tokens.take("(") else [])
    rows.finish()


def _labels(tokens: Tokens) -> list[str]:
    labels: list[str] = []
    while len(labels) < MAX_PARENTS and not tokens.at(")"):
        labels.append(str(tokens.whole_number("the index of a parent's state")))
        tokens.take(",")
    tokens.expect(")")
    _pass_colon(tokens)
    return labels


def _pass_colon(tokens: Tokens) -> None:
    if not tokens.take("="):
        tokens.expect(":")
