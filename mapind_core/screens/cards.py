"""The conclusions that several screens and pages lead with."""

from dataclasses import replace

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.present import markup, sentences
from mapind_core.present.answer import voices
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability import surveys, verdicts
from mapind_core.screens import pictures
from mapind_core.session import results
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace
from mapind_core.stability.survey import Survey


def voice(workspace: Workspace) -> AnyVoice:
    """Return the words for the workspace's answer."""
    return voices.voice(results.explanation(workspace))


def answer(session: Session, voice: AnyVoice) -> Markup:
    """Return the explanation, with its runners-up or its spread."""
    kicker = markup.tag("span", f"{voice.HEADING} (", markup.term(voice.TERM), ")")
    posed = session.posed(session.workspace)
    details = voice.ties(), bars(session.workspace, voice), voice.spread()
    in_words = posed and markup.tag("span", posed, cls="mi-muted")
    return markup.card(kicker, marks.capitalised(voice.answer(most=4)), *details, in_words)


def each_alone(voice: AnyVoice) -> Markup:
    """Return a strip to run under the cards: what each option leads to, and all else that goes with the answer."""
    return _strip(voice.outcomes(), *voice.each_alone(), *voice.causality())


def causality(voice: AnyVoice) -> Markup:
    """Return a strip with what any intervention assumes, for a page that has no room for `each_alone`."""
    return _strip(*voice.causality())


def _strip(*said: str) -> Markup:
    lines = [markup.tag("div", line, cls="mi-detail") for line in said if line]
    return markup.tag("section", *lines, cls="mi-notice mi-info mi-strip") if lines else Markup()


def bars(workspace: Workspace, voice: AnyVoice) -> str:
    """Return the answer and its runners-up as bars. Those of several nodes have long labels, so fewer are shown."""
    several = len(voice.explanation.hypothesis) > 1
    ranked = voice.bars()[: 4 if several else 6]
    if not ranked:
        return ""
    asked = replace(workspace, stakes=voice.explanation.question.stakes)
    drawn = markup.bars(ranked, leading=1 + len(voice.explanation.ties), stacked=several)
    return pictures.offered(drawn, pictures.buttons(asked, "answer", voice.BARS, voice.ties()))


def verdict(voice: AnyVoice, survey: Survey, with_answer: bool = False) -> Markup:
    """Would the answer change? Ask for it `with_answer` on a page that does not show that already."""
    told, further = verdicts.at_a_glance(voice, survey.verdict)
    reminder = markup.tag("span", f"{voice.HEADING}: {voice.answer(most=3)}", cls="mi-muted") if with_answer else ""
    kicker = "Would it change if we looked further?"
    folded = markup.fold("More figures", *(markup.tag("p", line) for line in further)) if further else ""
    return markup.card(kicker, told.headline, " ".join(told.details), reminder, folded, tone=told.tone)


def search(survey: Survey) -> Markup:
    """Return how far the search went, and how it settled each set."""
    lines = []
    if sets := survey.sets:
        counts = [
            (sets.computed, " computed directly"),
            (sets.settled_by_monotony, " followed from a smaller or larger set (" + markup.term("Theorem 3.1") + ")"),
            (sets.settled_by_separation, " followed from the arcs (" + markup.term("Theorem 3.2") + ")"),
        ]
        lines = [markup.tag("b", sentences.tally(number)) + words for number, words in counts]
    return markup.card("How far the search went", surveys.settled(survey), *lines, tone="open")
