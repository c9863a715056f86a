"""A plan as a tree that needs no statistics, and the tables that go with it. `assets/web/plan/` styles the tree."""

import json
from collections.abc import Sequence

import pandas as pd
from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.network.findings import Finding, Findings
from mapind_core.planning.merging import Box, merged
from mapind_core.planning.result import AnyPlan, Measurements, MeasurementSet, Plan, Range
from mapind_core.planning.singles import SingleTest
from mapind_core.present.answer.voice import Bar
from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.planning import plan_sentences
from mapind_core.present.sentences import chance, count, names, number, percent, quantity

_ENDING = Markup('<div class="mi-end mi-{}"><span>{}</span> <small>{}</small></div>')
KEY = [("#1768B3", "the answer stays"), ("#E06A10", "another answer")]  # the endings' colours in the style


def tree(voice: AnyVoice, plan: Plan, clickable: bool = False) -> Markup:
    """From left to right. A clickable outcome carries, as JSON, the findings of the whole path to it."""

    def step(box: Box, path: Findings) -> Markup:
        if box.test is None:
            answer, sureness = plan_sentences.ending(voice, box)
            kind = "same" if box.assignment == voice.explanation.assignment else "other"
            return _ENDING.format(kind, marks.html(marks.capitalised(answer)), sureness)
        branches = Markup().join(branch(box.test, child, path) for child in box.children)
        test = Markup('<div class="mi-test"><small>Observe</small> <b>{}</b></div>').format(
            voice.network.title(box.test)
        )
        return Markup("{}<ul>{}</ul>").format(test, branches)

    def branch(test: str, box: Box, path: Findings) -> Markup:
        labels = Markup().join(label(test, key, path) for key in box.outcomes)
        share = plan_sentences.figure(box, box.share)
        edge = Markup('<div class="mi-edge"><span>{}<small>{}</small></span></div>').format(labels, share)
        return Markup("<li>{}{}</li>").format(edge, step(box, {**path, test: _finding(box.outcomes)}))

    def label(test: str, key: str | Range, path: Findings) -> Markup:
        words = plan_sentences.outcome(voice.network, test, key)
        if not clickable:
            return Markup("<i>{}</i>").format(words)
        hint = "Enter this outcome" if isinstance(key, str) else f"Enter {key.typical:g}, a typical value in this range"
        findings = json.dumps({**path, test: _finding([key])})
        return Markup('<button type="button" data-findings="{}" title="{}">{}</button>').format(findings, hint, words)

    return Markup('<div class="mi-tree">{}</div>').format(step(merged(plan), {}))


def count_endings(plan: Plan) -> int:
    def below(box: Box) -> int:
        return sum(map(below, box.children)) or 1

    return below(merged(plan))


def budgets(voice: AnyVoice, plan: AnyPlan) -> tuple[str, list[Bar]]:
    """What no test, one, two and more buy, in the measure that the plan is chosen by, and the name of that measure."""
    if isinstance(plan, Measurements):
        choices = [plan.budgets[0], *plan_sentences.useful_choices(plan)]
        bars = [_choice_bar(voice, plan, each) for each in choices]
        if plan.terms.priced:
            return "Cost of measurements and uncertainty together", bars
        single = len(plan.budgets[0].spread) == 1
        return "The standard deviation that is left" if single else "The share of the variance that is left", bars
    now = plan.budgets[0]
    if plan.terms.priced:
        measure = "Mean cost of tests and mistakes together"
        figures = [(each.total / (now.total or 1), number(each.total)) for each in plan.budgets]
    elif voice.explanation.stakes:
        measure = "Share of the loss saved"
        figures = [(1 - each.loss / (now.loss or 1), plan_sentences.loss_saved(plan, each)) for each in plan.budgets]
    else:
        measure, figures = "Chance of being right", [(each.right, chance(each.right)) for each in plan.budgets]
    bars = []
    for each, (share, figure) in zip(plan.budgets, figures, strict=True):
        label = f"Up to {count(each.tests, 'test')}" if each.tests else "No test"
        bars.append((label if each.optimal else f"{label} (best found)", share, figure if each.exact else f"≈{figure}"))
    return measure, bars


def _choice_bar(voice: AnyVoice, plan: Measurements, chosen: MeasurementSet) -> Bar:
    label, about = names(voice.network, chosen.nodes, len(chosen.nodes)) or "Now", "" if chosen.exact else "≈"
    if plan.terms.priced:
        return label, chosen.total / (plan.budgets[0].total or 1), about + number(chosen.total)
    if len(chosen.spread) > 1:
        return label, chosen.share, about + chance(chosen.share)
    ((name, spread),) = chosen.spread.items()
    return label, chosen.share**0.5, about + quantity(voice.network, name, spread)


def singles(voice: AnyVoice, tests: Sequence[SingleTest], costs: dict[str, float]) -> pd.DataFrame:
    """Each test by itself, the most useful first, and then the most informative."""
    loss = voice.explanation.loss if voice.explanation.stakes else 1.0
    records = []
    for test in sorted(tests, key=lambda test: (-round(test.gain, 12), -(test.information or 0))):
        about = "" if test.exact else "≈"
        record = {
            "Test": voice.network.title(test.node),
            "The answer's probability afterwards": f"{about}{chance(test.low)} to {chance(test.high)}",
            voice.WORTH: f"{about}{percent(min(test.gain / (loss or 1), 1.0), test.exact and test.gain >= loss)}",
            "Mutual information (bits)": test.information,
        }
        if costs:
            record["Cost"] = number(costs.get(test.node, 0.0))
        records.append(record)
    return pd.DataFrame(records)


def _finding(outcomes: Sequence[str | Range]) -> Finding:
    """What is known on a branch: its state, one of its states, or a typical value."""
    states = [key for key in outcomes if isinstance(key, str)]
    if not states:
        return [key.typical for key in outcomes if not isinstance(key, str)][len(outcomes) // 2]
    return states[0] if len(states) == 1 else states
