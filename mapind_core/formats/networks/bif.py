"""The Bayesian Interchange Format, in the dialects of JavaBayes, bnlearn, pgmpy and aGrUM."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import product

from mapind_core.base.limits import check_items
from mapind_core.formats import file_notes
from mapind_core.formats.faults import fault, noisy, not_chance
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import properties
from mapind_core.formats.networks.drafts import Draft, Drafts
from mapind_core.formats.networks.rows import Rows, declared_states
from mapind_core.formats.networks.tokens import C_COMMENT, STRING, Tokens, quoted, unquoted
from mapind_core.formats.networks.writing import (
    continuous,
    network_alone,
    note_lost_diagram,
    numbers,
    refuse,
    states_where,
    with_one_state,
)

# A bare word may hold an interval such as (0,5], brackets as in f(x), and a slash that starts no comment.
_INTERVAL = r"[(\[][-+.0-9a-zA-Z]++[,;] ?[-+.0-9a-zA-Z]++[)\]\[]"
_WORD = rf'(?>{_INTERVAL}|[^\s,;{{}}()|"/]|\([^\s,;{{}}()|"]*+\)|/(?![/*]))++'
_PLAIN_LABELS = re.compile(r"[\w.+-]++(?>, ?[\w.+-]++){0,64}+(?=\))")
# A property ends with its line where the semicolon is missing.
_REMARK = rf"(?<!:)(?:{C_COMMENT})"
_PROPERTY = re.compile(rf'(?>{STRING}(?=\s*+;)|"[^"\n]*+"|{_REMARK}|\\.|\{{[^{{}}\n]*+\}}|[^;\n}}][\w ]*+){{0,9999}}+')
_STRING_OR_REMARK = re.compile(rf"({STRING}?)|{_REMARK}")

_BARE_NAME = re.compile(r"(?:[\w.+<>=?-]|/(?!/))+")
_SYNTAX = re.compile(r"[;={}]|v(?=ariable)|p(?=robability)")
# What pgmpy's reader takes for syntax, even inside quotes.
_HARD_STATE = re.compile(r'[,(){}"\\]|[^\S ]|^ | $|(?:table|default) *[-+.\deE]')
_HARD_NAME = re.compile(rf"{_HARD_STATE.pattern}|[ |]")
# pyAgrum's reader takes no quotes, and no name that is a keyword or a number. A state may be a whole number.
_PYAGRUM_NAME = re.compile(r"(?![0-9]+[eE][0-9])[0-9]*[A-Za-z_][A-Za-z0-9_.?-]*")
_PYAGRUM_STATE = re.compile(rf"[-+]?[0-9]+|{_PYAGRUM_NAME.pattern}")
_KEYWORDS = ("network", "variable", "probability", "property", "type", "discrete", "table", "default")


def read(text: str) -> Contents:
    """Read a BIF file."""
    tokens, drafts = Tokens(text, C_COMMENT, _WORD), Drafts()
    name, about = "", dict[str, str]()
    tables = []  # where each starts: they are read last, since a variable may be declared after its use
    while not tokens.ended:
        match tokens.keyword("network", "variable", "probability"):
            case "network":
                name = " ".join(tokens.names("{", "the network's name or '{'"))
                tokens.expect("{")
                while tokens.keyword("property"):
                    about.update(_property(tokens))
                tokens.expect("}", "'property' or '}'")
            case "variable":
                _variable(tokens, drafts)
            case "probability":
                tables.append(tokens.position)
                tokens.skip_to("{", brackets="")
                tokens.skip_block()
            case _:
                raise tokens.expected("'network', 'variable' or 'probability'")
        tokens.take(";")
        tokens.count(1)
    for start in tables:
        _table(tokens, _header(tokens.seek(start), drafts))
    return drafts.opened(name, about.get("credit", ""), about.get("description", ""))


def _variable(tokens: Tokens, drafts: Drafts) -> None:
    line, name = tokens.line, " ".join(tokens.names("{", "the variable's name or '{'"))
    states: list[str] = []
    details = {}
    tokens.expect("{")
    while not tokens.take("}"):
        if tokens.keyword("property"):
            details.update(_property(tokens))
        elif not states and tokens.keyword("type"):
            states = _states(tokens, name)
        else:
            raise tokens.expected("'property' or '}'" if states else "'type'")
    drafts.declare(name, line, states, details)


def _states(tokens: Tokens, name: str) -> list[str]:
    line = tokens.line
    if kind := tokens.keyword("decision", "utility"):
        raise not_chance(line, name, kind)
    count = declared_states(tokens, name)
    tokens.expect("{")
    states = _names(tokens, "}", lambda names: len(names) == count)
    tokens.count(len(states))
    tokens.take(";")
    if len(states) != count:
        raise fault(line, f"Node {name!r} is declared with {count:,} states, but lists {len(states):,}.")
    return states


def _names(tokens: Tokens, closer: str, fit: Callable[[list[str]], bool]) -> list[str]:
    """Commas are optional and bare names may hold spaces, so a space separates names only if commas do not fit."""
    words: list[str] = []
    starts, quotes = [0], False
    while not tokens.take(closer):
        quotes |= tokens.at('"')
        words.append(tokens.name(f"a name or {closer!r}"))
        check_items(len(words), tokens.line)
        if tokens.take(",") or tokens.take("|"):
            starts.append(len(words))
    phrases = [" ".join(words[a:b]) for a, b in zip(starts, [*starts[1:], len(words)], strict=True) if a < b]
    return phrases if fit(phrases) and not quotes else words


def _property(tokens: Tokens) -> dict[str, str]:
    """Read `key = value`, where quotes may enclose the value or the whole."""
    text = _STRING_OR_REMARK.sub(r"\1", tokens.match(_PROPERTY) or "")
    tokens.count(1)
    tokens.take(";")
    key, _, value = _bare(text).partition("=")
    return {key.strip().lower(): _bare(value)}


def _bare(text: str) -> str:
    text = text.strip()
    return unquoted(text) if re.fullmatch(STRING, text) else text


def _header(tokens: Tokens, drafts: Drafts) -> Draft:
    line = tokens.line
    tokens.expect("(")
    names = _names(tokens, ")", lambda names: all(name in drafts for name in names))
    if not names:
        raise fault(line, "Expected a variable's name after 'probability ('.")
    return drafts.link(names[0], names[1:], line)


def _table(tokens: Tokens, draft: Draft) -> None:
    rows, parents = Rows(draft), len(draft.rows)
    tokens.expect("{")
    while not tokens.take("}"):
        if not tokens.take("("):
            _unlabelled(tokens, draft, rows)
        elif plain := tokens.match(_PLAIN_LABELS):  # nearly every row, in one step
            tokens.expect(")")
            rows.read_row(tokens, plain.replace(",", " ").split())
        else:
            rows.read_row(tokens, _names(tokens, ")", lambda names: len(names) == parents))
    rows.finish()


def _unlabelled(tokens: Tokens, draft: Draft, rows: Rows) -> None:
    match tokens.keyword("table", "default", "property"):
        case "table":
            rows.read_all(tokens)
        case "default":
            rows.read_default(tokens)
        case "property":
            if "function max" in _property(tokens) and draft.rows:
                raise noisy(draft.line, draft.name)
        case _:
            raise tokens.expected(f"'table', 'default', a row or '}}' in the table of {draft.name!r}")


def write(contents: Contents, notes: Notes) -> str:
    """Return the network as BIF text."""
    network = network_alone(contents, notes)
    refuse(continuous(network), "BIF cannot hold continuous nodes, such as {}. Save as Hugin NET or XDSL.")
    spellings = Counter(name.lower() for name in network.nodes)
    hard_names = [name for name in network.nodes if _HARD_NAME.search(name) or spellings[name.lower()] > 1]
    notes.add(file_notes.PGMPY_BIF_NAMES, *hard_names)
    notes.add(file_notes.PGMPY_BIF_STATES, *states_where(network, _HARD_STATE.search))
    notes.add(file_notes.PYAGRUM_BIF, *(name for name in network.nodes if _stops_pyagrum(name, _PYAGRUM_NAME)))
    notes.add(file_notes.PYAGRUM_BIF, *states_where(network, lambda state: _stops_pyagrum(state, _PYAGRUM_STATE)))
    notes.add(file_notes.PYAGRUM_ONE_STATE, *with_one_state(network))
    notes.add(file_notes.BIF_CHOICES, *network.choices)
    note_lost_diagram(network, notes)
    lines = [f"network {_text(network.name or 'unknown')} {{"]
    about = {"credit": network.credit, "description": network.description}
    lines += [f"  property {key} = {_text(value)};" for key, value in about.items() if value]
    lines.append("}")
    nodes = [network.discrete(name) for name in network.nodes]
    for node in nodes:
        lines.append(f"variable {_name(node.name)} {{")
        lines.append(f"  type discrete [ {len(node.states)} ] {{ {', '.join(map(_name, node.states))} }};")
        for key, value in properties(node).items():
            lines.append(f"  property {key} = {value if key == 'position' else _text(value)};")
        lines.append("}")
    for node in nodes:
        given = " | " + ", ".join(map(_name, node.parents)) if node.parents else ""
        lines.append(f"probability ( {_name(node.name)}{given} ) {{")
        labels = product(*(map(_name, network.discrete(parent).states) for parent in node.parents))
        for label, row in zip(labels, node.table.reshape(-1, len(node.states)), strict=True):
            lines.append(f"  {'(' + ', '.join(label) + ')' if label else 'table'} {numbers(row, ', ')};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _stops_pyagrum(name: str, allowed: re.Pattern[str]) -> bool:
    return name in _KEYWORDS or not allowed.fullmatch(name)


def _name(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else quoted(name)


def _text(text: str) -> str:
    """Free text, with what other readers look for even inside quotes written as escapes."""
    return _SYNTAX.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted(text))
