"""The figure under a step's graph. Each is drawn from the scene as it now stands."""

from functools import partial

import plotly.graph_objects as go
from markupsafe import Markup

from mapind_core.base.errors import MapindError
from mapind_core.lessons import figures, live, schema
from mapind_core.lessons.scene import Scene, Unasked
from mapind_core.lessons.visit import Visit
from mapind_core.present import markup, theme
from mapind_core.present.pictures import About, Caption, measuring
from mapind_core.present.planning import trees
from mapind_core.present.sensitivity import findings, rough, tipping
from mapind_core.present.shift import shift_curves, shift_posterior
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.colourings import ByStrength
from mapind_core.present.taxonomy import graph_sentences
from mapind_core.stability.shift.profile import Profile
from pages.parts.lessons import lesson_sets
from pages.parts.shell import state
from pages.parts.widgets import charts, pictures, progress, text

PLOT = 280  # pixels


def room(kind: schema.Figure | None) -> int:
    """Return the height that the graph leaves for it, in pixels."""
    if kind in ("joint", "outcomes", "plan", "rough", "surprise", "doing", "options", "prices"):
        return 180
    return {None: 0, "factorisation": 170, "tipping": 220, "overturning": 240, "findings": 260}.get(kind, PLOT)


def show(kind: schema.Figure, visit: Visit) -> None:
    scene, revealed = visit.scene.beforehand, visit.prediction is not None
    try:
        if kind in ("theorem-3.1", "theorem-3.2") and (revealed or scene.tried):
            lesson_sets.show(scene, figures.sets(kind, scene, revealed))
        elif revealed:
            _result(kind, scene)
    except Unasked:
        text.show(live.figure_missing(visit.step.after), cls="mi-muted")
    except MapindError as error:
        text.notice(f"The figure cannot be drawn now. {error.labelled}")


def _result(kind: schema.Figure, scene: Scene) -> None:
    network, buttons = scene.network, partial(pictures.buttons, of=scene.workspace)
    match kind:
        case "joint":
            _bars(scene, figures.joint(scene))
        case "outcomes":
            _bars(scene, figures.outcomes(scene))
        case "doing":
            _bars(scene, figures.doing(scene))
        case "options":
            _bars(scene, figures.options(scene))
        case "prices":
            _bars(scene, figures.prices(scene))
        case "factorisation":
            factors = (markup.tag("span", factor) for factor in graph_sentences.factors(scene.posterior.network))
            text.heading("The factorisation", "P is a chance, f is how likely each reading is, and | means “given”.")
            text.show(*factors, cls="mi-lesson mi-lesson-factors")
        case "heatmap":
            scan = state.session.job(
                "lesson-scan", scene.workspace.key(without=["criterion"]), scene.solved.scanning, shared=network
            )
            progress.show(scan, "Trying single nodes and pairs")
            if scan.latest:
                by, candidates = ByStrength(scene.voice), scene.workspace.candidates
                pictures.show(heatmaps.pairs(by, scan.latest, candidates, clickable=False), buttons("heatmap"))
        case "plan":
            tree = scene.voice.plan(scene.plan).tree()
            text.heading("The plan", "Beside each outcome is its chance. An orange ending changes the answer.")
            pictures.show(tree, buttons("plan", key=trees.KEY), cls="mi-plan mi-lesson-plan")
        case "tipping" if figures.lines(scene):
            text.legend(tipping.LINE_KEY)
            picture = buttons("lines", key=tipping.LINE_KEY)
            pictures.show(tipping.lines(scene.voice, figures.lines(scene)), picture, cls="mi-lesson-lines")
        case "rough":
            _plot(rough.probability_range(scene.voice, scene.rough), buttons("probability-range"))
        case "overturning" if scene.rough.verdict:
            text.heading(f"How often could each observation alone {scene.voice.change}?")
            _plot(rough.overturning(network, scene.rough.verdict.nodes), buttons("overturning"))
        case "overturning":
            text.caption(scene.voice.all_numbers(scene.rough).trials())
        case "surprise" if scene.records.each:
            _bars(scene, figures.surprises(scene))
        case "findings" if scene.records.each:
            text.table(findings.table(scene.voice, scene.records))
        case "posterior":
            plain = scene.workspace.settings.tolerance is None
            figure = shift_posterior.posterior(network, scene.profile, scene.snapshot, PLOT, plain)
            _plot(figure, buttons("posterior", measuring(network, scene.profile)))
        case "shift":
            figure = shift_curves.distance(network, scene.profile, scene.snapshot, scene.position(), PLOT)
            _plot(_with_range(figure, scene.profile), buttons("distance-curve", measuring(network, scene.profile)))
        case "epsilon-strength":
            figure = shift_curves.strength(network, scene.profile, PLOT)
            _plot(figure, buttons("strength-curve", measuring(network, scene.profile)))


def _with_range(figure: go.Figure, profile: Profile) -> go.Figure:
    """Add the two edges of Theorem 3.3's range to a figure."""
    origin, scale = profile.reading
    for side, name in ((-1, "−d"), (1, "+d")) if profile.varying else ():
        label = {"text": name, "textposition": "end", "textangle": 0, "font": {"color": theme.PURPLE, "size": 18}}
        figure.add_vline(origin + side * profile.shift.d * scale, line={"color": theme.PURPLE, "width": 3}, label=label)
    return figure.update_layout(margin_t=28)


def _plot(figure: go.Figure, picture: Markup) -> None:
    large = {"size": 16}
    figure.update_layout(font=large, legend_font=large)
    figure.update_xaxes(tickfont=large, title_font=large).update_yaxes(tickfont=large, title_font=large)
    charts.show(figure, "lesson-plot", picture=picture)


def _bars(scene: Scene, bars: figures.Bars) -> None:
    text.heading(bars.title, bars.note)
    picture = pictures.buttons(Caption(bars.title, bars.note, About.FINDINGS), of=scene.workspace)
    pictures.show(markup.bars(bars.rows, bars.leading), picture, cls="mi-lesson mi-lesson-bars")
