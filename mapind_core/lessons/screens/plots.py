"""The figures of a continuous hypothesis, which Plotly draws."""

import plotly.graph_objects as go

from mapind_core.lessons.scene import Scene
from mapind_core.lessons.screens.drawings import TALL
from mapind_core.present import theme
from mapind_core.present.pictures import measuring
from mapind_core.present.shift import shift_curves, shift_posterior
from mapind_core.screens import pictures
from mapind_core.screens.screen import Screen, slot
from mapind_core.stability.shift.profile import Profile


def screen(kind: str, scene: Scene) -> Screen:
    """Return the figure "posterior", "shift" or "epsilon-strength", in type that a room can read."""
    network, profile = scene.network, scene.profile
    if kind == "posterior":
        plain = scene.workspace.settings.tolerance is None
        caption, figure = "posterior", shift_posterior.posterior(network, profile, scene.snapshot, TALL, plain)
    elif kind == "shift":
        curve = shift_curves.distance(network, profile, scene.snapshot, scene.position(), TALL)
        caption, figure = "distance-curve", _with_range(curve, profile)
    else:
        caption, figure = "strength-curve", shift_curves.strength(network, profile, TALL)
    large = {"size": 16}
    figure.update_layout(font=large, legend_font=large)
    figure.update_xaxes(tickfont=large, title_font=large).update_yaxes(tickfont=large, title_font=large)
    picture = pictures.buttons(scene.workspace, caption, measuring(network, profile))
    part = {"module": "chart.js", "figure": figure.to_json(validate=False), "height": TALL, "picture": picture}
    return Screen(slot("plot"), {"plot": part})


def _with_range(figure: go.Figure, profile: Profile) -> go.Figure:
    """Add the two edges of Theorem 3.3's range to a figure."""
    origin, scale = profile.reading
    for side, name in ((-1, "−d"), (1, "+d")) if profile.varying else ():
        label = {"text": name, "textposition": "end", "textangle": 0, "font": {"color": theme.PURPLE, "size": 18}}
        figure.add_vline(origin + side * profile.shift.d * scale, line={"color": theme.PURPLE, "width": 3}, label=label)
    return figure.update_layout(margin_t=28)
