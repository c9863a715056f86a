"""The dashboard's figures, each one call away from an explanation or a table of cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import jinja2
import plotly.graph_objects as go
from markupsafe import escape

from mapind_core.api.cases import Cases
from mapind_core.base.criterion import EUCLIDEAN, Criterion
from mapind_core.base.errors import MapindError, listed
from mapind_core.base.work import finish
from mapind_core.data.judging.metrics import Estimated
from mapind_core.explanation.beliefs import beliefs_for
from mapind_core.explanation.explain import Explanation, checked_explanation
from mapind_core.network.model import Network
from mapind_core.present import theme, web
from mapind_core.present.answer.continuous import ContinuousVoice
from mapind_core.present.answer.voices import voice
from mapind_core.present.cases import case_figures, judging
from mapind_core.present.network import layout
from mapind_core.present.network.graph import asked_about, scene
from mapind_core.present.shift import shift_curves, shift_posterior
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.colourings import Measure, colouring
from mapind_core.present.stability.heat_tables import Grid, Ramp
from mapind_core.question import Names, Question
from mapind_core.stability.additions import additions
from mapind_core.stability.row import weakest_nodes
from mapind_core.stability.scan import scanning

MOST_CARDS = 20
MOST_NODES = 25  # of a heatmap

_PAGE = """<!doctype html><meta charset="utf-8">
<body style="margin: 0; font-family: system-ui, sans-serif; background: #FFF; color: #1B2430">
<div>{{ graph.note }}</div><canvas role="img" aria-label="The network"></canvas>
<script>{{ script | safe }}.mount(document.querySelector("canvas"), {{ graph | tojson }});</script>"""


@dataclass(frozen=True, repr=False)
class Drawing:
    """A picture of a network. `html` is a page of its own, which needs no other file."""

    html: str

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" title="The network" style="width: 720px; height: 560px; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def graph(subject: Explanation | Network, nodes: Names | None = None) -> Drawing:
    """Draw a card for each node, with its probabilities. By default, the 20 nodes nearest to the question."""
    if not isinstance(subject, Explanation | Network):
        raise MapindError("graph draws a network, or an explanation made with explain() or decide().")
    asked, answer = (Question(subject), None) if isinstance(subject, Network) else (subject.question, subject)
    network = asked.network
    shown = tuple(network.elements) if nodes is None else network.known(nodes, utilities=True)
    if not shown:
        raise MapindError("There is no node to draw.")
    if nodes is None and len(shown) > MOST_CARDS:
        shown = layout.neighbourhood(network, [*asked_about(asked), *asked.given] or shown[:1], MOST_CARDS)
    page = jinja2.Template(_PAGE, autoescape=True).render(
        graph=scene(asked, beliefs_for(asked, answer, shown), None, layout.layered(network, shown)),
        script=web.linked("canvas/still.js"),
    )
    return Drawing(page)


def heatmap(
    subject: Explanation | Cases,
    candidates: Names | None = None,
    by: str = "strength",
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    d: float = 2.0,
    standardise: bool = False,
) -> go.Figure:
    """Single nodes and pairs for an explanation, or the weakest cases against nodes for a table of them.

    `by` may be "gain" for a discrete explanation. The other options apply to a continuous one, as they do in `shift`.
    """
    if isinstance(subject, Cases):
        if not (weakest := case_figures.weakest(subject)):
            return theme.figure()
        return _plotted(*case_figures.heatmap(subject, finish(subject.singles(weakest))))
    if not isinstance(subject, Explanation):
        raise MapindError("heatmap draws what explain() or run_cases() returns.")
    if by not in ("strength", "gain"):
        raise MapindError(f"A heatmap is coloured by 'strength' or by 'gain', not by {by!r}.")
    asked = subject.reframed(criterion=Criterion.of(distance, epsilon, d, standardise))
    gauge, colours = asked.gauge(candidates), colouring(voice(asked), cast(Measure, by))
    rows = finish(scanning(gauge), label="Scanning")
    grid = heatmaps.triangle(
        colours, rows, weakest_nodes(rows, MOST_NODES), additions(rows, gauge.candidates, colours.effect)
    )
    return _plotted(colours.ramp(grid.cells.values()), grid)


def _plotted(ramp: Ramp, grid: Grid) -> go.Figure:
    """Draw a heatmap's cells with Plotly. One that is outside the scale has only its sign."""
    cells = [[grid.cells.get((y, x)) for x in range(len(grid.columns))] for y in range(len(grid.rows))]
    trace = {
        "type": "heatmap",
        "z": [[cell and cell.value for cell in line] for line in cells],
        "text": [[_lines((cell.figure or cell.look.sign).split()) if cell else "" for cell in line] for line in cells],
        "hovertext": [[_lines(cell.about) if cell else "" for cell in line] for line in cells],
        "zmin": min(ramp.ends),
        "zmax": max(ramp.ends),
        "colorscale": list(ramp.colours),
        "reversescale": ramp.ends[0] > ramp.ends[1],
        "colorbar": {"tickvals": [ramp.ends[0], sum(ramp.ends) / 2, ramp.ends[1]], "ticktext": list(ramp.ticks)},
    }
    signs = {cell.look: None for cell in grid.cells.values() if cell.look.sign}
    key = "  ".join([ramp.title, *(f"{look.sign} {look.meaning}" for look in signs)])
    labels = [f"{label}  {y + 1}" for y, label in enumerate(grid.rows)] if grid.triangle else grid.rows
    across = (
        f"{grid.across} (≈ marks an estimate)"
        if any("≈" in cell.figure for cell in grid.cells.values())
        else grid.across
    )
    return theme.figure(
        [trace | {"texttemplate": "%{text}", "hoverinfo": "text", "xgap": 2, "ygap": 2}],
        220 + 22 * len(labels),
        title={"text": key, "font": {"size": 13}},
        margin={"l": 8, "r": 8, "t": 40, "b": 8},
        xaxis=theme.axis(across, **_ticks(grid.columns)),
        yaxis=theme.axis(autorange="reversed", **_ticks(labels)),
    )


def _lines(lines: Iterable[str]) -> str:
    return "<br>".join(map(theme.literal, lines))


def _ticks(labels: Sequence[str]) -> dict[str, Any]:
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": theme.labels(labels, 40),
        "showgrid": False,
        "tickangle": 0,
    }


def case_plot(cases: Cases, kind: str = "cases", node: str | None = None) -> go.Figure:
    """Plot each case's strength against its probability or, with another `kind`, answers against known ones.

    "strength" is the accuracy by strength. "confusion", "calibration" and "roc" are for a discrete `node` of the
    hypothesis, and "known" for a continuous one. By default it is the first that has known answers.
    """
    if not isinstance(cases, Cases):
        raise MapindError("case_plot draws what run_cases() returns.")
    if kind == "cases":
        return case_figures.scatter(cases)
    if cases.sheet.question.deciding:
        raise MapindError("A decision has no known answers to be judged against, so kind must be 'cases'.")
    kinds = ("confusion", "calibration", "roc") if cases.sheet.question.discrete else ("known",)
    if kind not in (*kinds, "strength"):
        raise MapindError(f"For this hypothesis, kind must be one of {listed(['cases', *kinds, 'strength'])}.")
    if (judgement := cases.judgement) is None:
        raise MapindError("This figure needs known answers. Give the table a column for a hypothesis node.")
    if kind == "strength":
        return judging.by_strength(judgement)
    name = next(iter(judgement.nodes), judgement.hypothesis[0]) if node is None else judgement.network[node].name
    if (judged := judgement.nodes.get(name)) is None:
        raise MapindError(judgement.network.mention(name), " is not a hypothesis node with known answers.")
    if isinstance(judged, Estimated):
        return judging.against_known(judgement, judged)
    if kind == "roc" and judged.roc is None:
        raise MapindError("An ROC curve needs a node of two states, and known answers of both.")
    draw = {"confusion": judging.confusion, "calibration": judging.calibration, "roc": judging.roc}[kind]
    return draw(judgement, judged)


def shift_plot(
    explanation: Explanation,
    nodes: Names,
    kind: str = "posterior",
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    standardise: bool = False,
) -> go.Figure:
    """Draw how observing `nodes` would move a continuous explanation.

    "posterior" is the density before and after, "distance" the move at each outcome, and "strength" that at each ε.
    """
    refusal = MapindError(
        "shift_plot needs the explanation of a continuous hypothesis. For a discrete one, use heatmap."
    )
    asked = checked_explanation(explanation).reframed(
        criterion=Criterion.of(distance, epsilon, standardise=standardise)
    )
    continuous = voice(asked).require(ContinuousVoice, refusal).explanation
    if kind not in ("posterior", "distance", "strength"):
        raise MapindError(f"kind must be 'posterior', 'distance' or 'strength', not {kind!r}.")
    own = continuous.criterion  # It is in the node's own units, if there is only one node.
    shift = continuous.shift(nodes, own.distance, own.epsilon, standardise=own.standardised)
    network, profile = continuous.network, continuous.profile(shift)
    if kind == "posterior":
        return shift_posterior.at_farthest(network, profile)[1]
    return (shift_curves.distance if kind == "distance" else shift_curves.strength)(network, profile, height=320)
