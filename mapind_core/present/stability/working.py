"""Show the working: a set laid out as the paper's §3.2 does, with a line for each outcome and then the sum."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from mapind_core.base.phrases import count
from mapind_core.network.model import Network
from mapind_core.present import markup, sentences
from mapind_core.present.sentences import percent
from mapind_core.stability.row import Row, Subset
from mapind_core.stability.working import Rest, Term, Working

if TYPE_CHECKING:
    from mapind_core.present.answer.solved import SolvedVoice


def of_states(voice: "SolvedVoice[Any]", found: Working) -> Markup:
    """Lay out the working for an answer that is a choice among states."""
    network, star, row = voice.network, f"{voice.LETTER}*", found.row
    answer = sentences.assignment(network, voice.explanation.assignment)
    parts = [
        markup.block(f"{star} is {answer}. After an outcome r, it holds if it still has the highest {voice.SCORE}.")
    ]
    if not found.terms:
        return together(*parts, markup.caption(_unlisted(network, row)), total(voice.STRENGTH, row))
    best = f"Best {voice.LETTER}, with {voice.GIVEN}"
    rows = [[heading(network, found.terms[0].outcome), "P(r | e)", best, f"Then {star}"]]
    alone = len(found.terms) == 1
    for term in found.terms:
        outcome = sentences.states(network, term.outcome) or "any"
        then = f"{sentences.states(network, term.best)} ({voice.weighted(term.best, voice.amount(term.best_figure))})"
        rows.append([outcome, percent(term.chance, alone), then, _keeps(voice, term)])
    kept = [term.chance for term in found.terms if term.keeps]
    notes = [idle(network, found.idle), voice.weights()]
    if len(voice.explanation.assignment) > 1:
        notes.append(f"Each {voice.LETTER} gives {sentences.names(network, tuple(voice.explanation.assignment))}.")
    if found.impossible:
        notes.append(f"{count(found.impossible, 'other outcome')} cannot happen, and so cannot {voice.change}.")
    table = markup.table([*rows, *rest_line(found.rest)])
    return together(
        *parts, table, total(voice.STRENGTH, row, kept, found.rest), markup.caption(" ".join(filter(None, notes)))
    )


def together(*parts: Markup) -> Markup:
    """Return the parts of a working as one block."""
    return markup.tag("div", *parts, cls="mi-working")


def heading(network: Network, nodes: Collection[str]) -> str:
    """Name the column of outcomes, whose cells give only the states of these nodes."""
    return f"r: {', '.join(map(network.title, nodes))}" if nodes else "r"


def rest_line(rest: Rest) -> Iterator[list[str]]:
    """Yield the one line for the outcomes that have none of their own, if there are any."""
    if rest.outcomes:
        yield [count(rest.outcomes, "other outcome"), percent(rest.chance), "", f"holds in {percent(rest.kept)}"]


def idle(network: Network, nodes: Subset) -> str:
    """Say which members of the set are left out, if any are."""
    return f"{sentences.names(network, nodes)} can be left out, by d-separation." if nodes else ""


def total(name: str, row: Row, kept: Sequence[float] = (), rest: Rest | None = None) -> Markup:
    """Write the strength as the sum of the chances that keep the answer. The result is the row's own figure."""
    terms = [percent(chance) for chance in (*kept, *([rest.kept] if rest and rest.kept else []))]
    result = sentences.strength(row)
    steps = f"{' + '.join(terms)} = " if len(terms) > 1 else ""
    rounded = " The terms are rounded." if steps and not _adds_up(terms, result) else ""
    return markup.block(markup.term(name), f" = {steps}", markup.tag("b", result), f".{rounded}")


def _adds_up(terms: Sequence[str], result: str) -> bool:
    """Return whether percentages add up in the digits shown. A bound such as "<0.1%" has no digits to add."""
    if any(figure.startswith(("<", ">")) for figure in (*terms, result)):
        return False
    *tenths, whole = (round(10 * float(figure.removesuffix("%"))) for figure in (*terms, result))
    return sum(tenths) == whole


def _keeps(voice: "SolvedVoice[Any]", term: Term) -> str:
    if term.keeps:
        return markup.tag("b", "holds, by a tie" if term.tied else "holds")
    own, _ = voice.apart(term.own_figure, term.best_figure)
    return f"loses ({voice.weighted(voice.explanation.assignment, own)})"


def _unlisted(network: Network, row: Row) -> str:
    why = "There are too many outcomes to list."
    if not network.are_discrete(row.nodes):
        why = "A continuous node has endlessly many outcomes, so the sum becomes an integral."
    if row.exact:
        return f"{why} The answer is proved to hold after every one of them."
    return f"{why} So outcomes are drawn at random and each is judged, to estimate how often it holds."
