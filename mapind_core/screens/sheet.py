"""What the picked set of nodes can do to the answer: its verdict, its figures, the outcomes, and the working."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from mapind_core.base.errors import MapindError
from mapind_core.present import markup, sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability import set_sentences
from mapind_core.screens import working
from mapind_core.session import results, surveys
from mapind_core.session.session import Session
from mapind_core.stability.row import Row
from mapind_core.stability.survey import Survey

SHOWN = 10  # outcomes


def sheet(session: Session, voice: AnyVoice, survey: Survey) -> Markup:
    """Return the picked set's sheet, if there is such a set. Pass it to `surveys.current` to have it measured."""
    if not (nodes := survey.ordered(session.picked)):
        return Markup()
    lines: list[Markup] = []
    try:
        if nodes in survey.rows:
            lines += _about(voice, survey.rows[nodes])
            lines += _working(session, voice, survey.rows[nodes])
            if nodes in survey.spans:
                lines.append(markup.caption(sentences.span(*survey.spans[nodes])))
        else:
            running = surveys.job(session).running
            lines.append(markup.caption("Measuring this set…" if running else "This set has not been measured."))
    except MapindError as error:
        lines.append(markup.notice(error.labelled, "warning"))
    close = markup.button("Close", {"kind": "pick", "nodes": []}, cls="mi-close")
    return markup.tag("section", close, *lines, cls="mi-picked", aria_label="The chosen set")


def _about(voice: AnyVoice, row: Row) -> Iterator[Markup]:
    yield markup.block(markup.tag("b", voice.effect(row)))
    holds = f"Chance that it {voice.stays} (", markup.term(voice.STRENGTH), f"): {sentences.strength(row)}. "
    if not voice.GAIN:
        yield markup.caption(*holds)
    elif row.inert and (help_later := voice.later_help(row)):
        yield markup.caption(help_later)
    elif row.inert:
        term = markup.term("MAP-independent")
        yield markup.caption(f"The {voice.NOUN} is ", term, " of this set. With further nodes it may not be.")
    else:
        yield markup.caption(*holds, markup.term(voice.TERMS[-1], voice.WORTH), f": {voice.merit(row)}.")


def _working(session: Session, voice: AnyVoice, row: Row) -> Iterator[Markup]:
    """Yield the working if it has been asked for, and else the outcomes that overturn the answer."""
    shown = session.store.get("working", False)
    switch = working.switch(shown, {"kind": "working", "value": not shown})
    picker = working.picker(voice, row.nodes, lambda nodes: {"kind": "pick", "nodes": nodes}) if shown else ""
    yield markup.tag("div", switch, picker, cls="mi-controls")
    if shown:
        yield working.laid_out(voice, row)
    else:
        yield from _outcomes(voice, row)


def _outcomes(voice: AnyVoice, row: Row) -> Iterator[Markup]:
    """Yield the outcomes that overturn the answer, each with a button that adds it to the evidence."""
    question = voice.explanation.question
    key = "outcomes", question.key(without=["criterion"]), row.nodes, row.interval
    turns = results.remembered(key, question.network, partial(voice.overturning, row))
    for turn in turns[:SHOWN]:
        said = markup.block(set_sentences.overturn(voice, turn, beside=turns[:SHOWN]))
        attempt = markup.button("Try this outcome", {"kind": "try", "findings": dict(turn.outcome)})
        yield markup.row(said, attempt, cls="mi-turn")
    if len(turns) > SHOWN:
        yield markup.caption(set_sentences.further(voice, row, turns, SHOWN))
