"""Where a method answers: its sentence and controls on the left, and its figure on the right."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.explanation.explain import Explanation
from mapind_core.present import markup
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.network import layout
from mapind_core.present.network.graph import Overlay
from mapind_core.present.pictures import About, Caption
from mapind_core.present.taxonomy import overlays
from mapind_core.present.taxonomy.kinds import METHODS, MODEL
from mapind_core.screens import cards, graph, plan
from mapind_core.sensitivity_analysis.findings import FindingDoubts
from mapind_core.session import analyses, results, surveys
from mapind_core.session.jobs import Job
from mapind_core.session.workspace import Workspace
from mapind_core.stability.survey import Survey
from pages.parts.shell import state
from pages.parts.widgets import bindings, canvas, charts, pictures, progress, surveying, text

T = TypeVar("T")

HEIGHT = "clamp(380px, 100vh - 400px, 800px)"

# The methods' own boxes, with the type of each one's value. Those of the first kind ask about the graph alone.
_GRAPH_BOXES = {"blanket": str, "first": list, "second": list, "move": int}
BOXES: dict[str, type] = {**_GRAPH_BOXES, "given": list, "source": str, "rival": str, "look": list, "act-on": int}


def box_key(workspace: Workspace, box: str) -> str:
    """Return a key that makes the box start afresh when what it asks about changes."""
    about = (
        (workspace.network.nodes, workspace.hypothesis) if box in _GRAPH_BOXES else workspace.key(without=["criterion"])
    )
    return f"{box}-{abs(hash(about))}"


@dataclass(frozen=True)
class Panel:
    workspace: Workspace
    name: str  # of the method
    question: str
    sentence: DeltaGenerator
    left: DeltaGenerator  # under the sentence
    right: DeltaGenerator
    said: list[str] = field(default_factory=list)  # the answer in words, which a download repeats

    @property
    def explanation(self) -> Explanation:
        return results.explanation(self.workspace)

    @property
    def voice(self) -> AnyVoice:
        return cards.voice(self.workspace)

    @property
    def plain_voice(self) -> AnyVoice:
        """The voice for a method that is about probabilities alone, whatever the stakes."""
        return cards.voice(replace(self.workspace, stakes={}))

    def survey(self, chosen: tuple[str, ...] = ()) -> Survey:
        """Return the survey so far, with its progress under the sentence."""
        found = surveys.current(state.session, chosen)
        with self.left:
            surveying.show_progress()
            surveying.show_refusals(found)
        return found

    def plan(self) -> list[str]:
        """Return the plan's headline and details, with its progress under the sentence."""
        job = analyses.plan(state.session)
        with self.left:
            progress.show(job, "Planning")
        return plan.lead(state.session, job)

    def findings(self) -> Job[FindingDoubts]:
        """Return what each finding's absence or another value would do, with its progress under the sentence."""
        job = analyses.findings(state.session)
        with self.left:
            progress.show(job, "Changing each finding")
        return job

    def say(self, lines: Sequence[str], tone: markup.Tone = "info") -> None:
        """Show a headline and its details."""
        self.said[:] = lines
        with self.sentence:
            text.conclusion(markup.card(self.question, *lines, tone=tone))

    @property
    def caption(self) -> Caption:
        kind, method = METHODS[self.name]
        return Caption(f"{self.question} ({method.title})", about=About.NETWORK if kind is MODEL else About.FINDINGS)

    def plot(self, figure: go.Figure) -> None:
        with self.right:
            charts.show(figure, f"figure-{self.name}", picture=pictures.buttons(self.caption, *self.said))

    def draw(self, overlay: Overlay | None = None, about: Collection[str] = (), bars: bool = True) -> None:
        """Draw the graph. Of a network too large to read, only the nodes that the answer is `about` are drawn.

        If those too are many, it opens around the first two. Without bars, clicks observe nothing.
        """
        nodes = list(dict.fromkeys(about))
        if 0 < len(nodes) <= overlays.MOST_DRAWN and len(self.workspace.network.nodes) > layout.FEW:
            overlay = replace(overlay or Overlay(), nodes=nodes)
        with self.right:
            canvas.show(
                self.workspace,
                graph.Graph(
                    key=f"graph-{self.name}",
                    live=bars,
                    overlay=overlay or Overlay(),
                    needed=nodes[:2],
                    bars=bars,
                    height=HEIGHT,
                    caption=self.caption,
                    notes=self.said,
                ),
                extension=canvas.Extension("taxonomy.js"),
            )

    def own(self, box: str, default: object) -> bindings.Binding:
        return bindings.local(box_key(self.workspace, box), default)

    def computed(self, compute: Callable[[], T], *key: Hashable) -> T:
        """Return the method's result for the present question, and whatever else is in `key`."""
        with self.right, st.spinner("Working it out"):
            return results.remembered(
                (self.name, self.workspace.key(without=["criterion"]), *key), self.workspace.network, compute
            )

    def job(self, start: Callable[[], Iterator[tuple[T, ...]]], label: str, *key: Hashable) -> Job[tuple[T, ...]]:
        """Run a method that gives ever more cases, under a progress bar."""
        job = state.session.job(
            label, (self.workspace.key(), *key), start, budget=PAGE_SECONDS, shared=self.workspace.network
        )
        with self.left:
            progress.show(job, label, lambda cases: f"{len(cases):,} done.")
        return job
