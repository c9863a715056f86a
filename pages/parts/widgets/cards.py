"""The conclusions that several pages lead with, for `text.conclusion`."""

from dataclasses import replace

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.explanation.explain import Explanation
from mapind_core.formats.examples import catalogue
from mapind_core.present import markup, sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability import surveys, verdicts
from mapind_core.stability.survey import Survey
from pages.parts.shell import state
from pages.parts.widgets import pictures


def answer(voice: AnyVoice) -> Markup:
    """Return the explanation, with its runners-up or its spread."""
    kicker = markup.tag("span", f"{voice.HEADING} (", markup.term(voice.TERM), ")")
    details = voice.ties(), bars(voice), voice.spread(), _question(voice.explanation)
    return markup.card(kicker, marks.capitalised(voice.answer(most=4)), *details)


def each_alone(voice: AnyVoice) -> Markup:
    """Return a strip to run under the cards: what each option leads to, and all else that goes with the answer."""
    return _strip(voice.outcomes(), *voice.each_alone(), *voice.causality())


def causality(voice: AnyVoice) -> Markup:
    """Return a strip with what any intervention assumes, for a page that has no room for `each_alone`."""
    return _strip(*voice.causality())


def _strip(*said: str) -> Markup:
    lines = [markup.tag("div", line, cls="mi-detail") for line in said if line]
    return markup.tag("section", *lines, cls="mi-notice mi-info mi-strip") if lines else Markup()


def bars(voice: AnyVoice) -> str:
    """The labels of several nodes are long, so fewer of those are shown, each on a line of its own."""
    several = len(voice.explanation.hypothesis) > 1
    ranked = voice.bars()[: 4 if several else 6]
    if not ranked:
        return ""
    asked = replace(state.workspace(), stakes=voice.explanation.question.stakes)
    drawn = markup.bars(ranked, leading=1 + len(voice.explanation.ties), stacked=several)
    return pictures.offered(drawn, pictures.buttons("answer", voice.BARS, voice.ties(), of=asked))


def verdict(voice: AnyVoice, survey: Survey, with_answer: bool = False) -> Markup:
    """Would the answer change? Ask for it `with_answer` on a page that does not show that already."""
    told = verdicts.told(voice, survey.verdict)
    reminder = markup.tag("span", f"{voice.HEADING}: {voice.answer(most=3)}", cls="mi-muted") if with_answer else ""
    kicker = "Would it change if we looked further?"
    details: list[str] = [" ".join(told.details)]
    if parts := verdicts.parts(voice, survey.verdict):
        details = [
            markup.tag("span", markup.tag("span", f"{part}: ", cls="mi-part"), words) for heading, words in parts
        ]
        details.append(voice.counting() and markup.tag("span", voice.counting(), cls="mi-muted"))
    return markup.card(kicker, told.headline, *details, reminder, tone=told.tone)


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


def _question(explanation: Explanation) -> str:
    """Return an example's own question, for as long as that is the one being answered."""
    question = explanation.question
    if question.interventions or question.choices or question.goal:
        return ""
    asked = question.network.name, explanation.evidence, [] if question.deciding else list(question.hypothesis)
    examples = (example for example in catalogue() if (example.title, example.evidence, example.hypothesis) == asked)
    return next((markup.tag("span", example.question, cls="mi-muted") for example in examples), "")
