"""Two curves of a shift: the distance against the outcome, and the strength against ε."""

from __future__ import annotations

from typing import Any

import numpy as np

from mapind_core.network.model import Network
from mapind_core.present import graph_objects as go
from mapind_core.present import sentences, theme
from mapind_core.present.shift import shift_sentences
from mapind_core.present.theme import SAFE, faint, projected, titled
from mapind_core.stability.shift.profile import MOST_CHOICES, Profile, Snapshot

MOST_BARS = 8


def distance(
    network: Network, profile: Profile, now: Snapshot | None = None, position: float = 0.0, height: int = 230
) -> go.Figure:
    """Draw the distance at each outcome, under the ε line where it is safe. `now` marks the one at `position`."""
    epsilon, unit = profile.shift.epsilon, shift_sentences.unit(network, profile)
    traces, shapes, x_axis, highest = (
        _along_the_line(network, profile, now, position) if profile.varying else _by_choice(network, profile, now)
    )
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": epsilon, "y1": epsilon}
    label = {"text": "ε", "textposition": "end", "font": {"color": theme.TEAL, "size": 17}, "xanchor": "right"}
    shapes.append(level | {"line": {"color": theme.TEAL, "width": 2, "dash": "dash"}, "label": label})
    y_axis = theme.axis(f"Shift ({unit})" if unit else "Shift", range=[0, max(1.08 * highest, 1.25 * epsilon)])
    return projected(theme.figure(traces, height, xaxis=x_axis, yaxis=y_axis, shapes=shapes, showlegend=False))


def strength(network: Network, profile: Profile, height: int = 230) -> go.Figure:
    """Draw the ε-strength at each ε. A point's `customdata` is its ε, rounded, so that a click can choose it."""
    shift, unit, (epsilons, strengths) = profile.shift, shift_sentences.unit(network, profile), profile.strength_curve
    curve = {"x": epsilons, "y": strengths, "line": {"color": theme.BLUE, "width": 3}, "hoverinfo": "skip"}
    picks = sorted({float(f"{epsilon:.2g}") for epsilon in epsilons[4::4]})
    targets = {
        "x": picks,
        "y": np.interp(picks, epsilons, strengths),
        "customdata": picks,
        "mode": "markers",
        "marker": {"color": faint(theme.BLUE, 0)},
        "hovertemplate": "ε = %{x}: about %{y:.0%}<extra></extra>",
    }
    chosen = {
        "x": [shift.epsilon, shift.epsilon, 0],
        "y": [0, shift.strength, shift.strength],
        "mode": "lines+markers",
        "line": {"color": theme.TEAL, "width": 2, "dash": "dash"},
        "marker": {"size": [0, 12, 0], "opacity": 1, "line": {"width": 0}},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    listed = shift.exact and not profile.response.update.continuous and len(profile.choices) < MOST_CHOICES
    title = "ε-strength" if listed else "Estimated ε-strength"
    figure = theme.figure(
        [{"type": "scatter", "mode": "lines"} | trace for trace in (curve, targets, chosen)],
        height,
        xaxis=theme.axis(f"ε ({unit})" if unit else "ε", range=[0, epsilons[-1]], showgrid=False),
        yaxis=theme.axis(title, range=[0, 1.03], tickformat=".0%", dtick=0.5),
        showlegend=False,
        hovermode="x",
    )
    return projected(figure)


_Drawn = tuple[list[dict[str, Any]], list[dict[str, Any]], dict[str, Any], float]  # traces, shapes, x axis, highest


def _along_the_line(network: Network, profile: Profile, now: Snapshot | None, position: float) -> _Drawn:
    (positions, distances), (origin, scale) = profile.distance_curve, profile.reading
    x, highest, base = origin + scale * positions, float(distances.max()), {"type": "scatter", "mode": "lines"}
    traces: list[dict[str, Any]] = []
    x_axis = theme.axis(range=[x[0], x[-1]], showgrid=False)
    if len(profile.varying) == 1:  # how likely each reading is, faintly and on no scale
        values, heights = profile.outcome_density
        heights = heights / heights.max() * max(highest, profile.shift.epsilon) * 0.9
        look = {"fill": "tozeroy", "fillcolor": faint(theme.GREY, 0.16), "line": {"width": 0}, "hoverinfo": "skip"}
        traces.append(base | look | {"x": values, "y": heights})
        x_axis |= titled(network, profile.varying[0], 28)
    else:
        x_axis |= {"title": {"text": f"{line_name(profile)} (s.d.)"}}
    hover = {"hovertemplate": "%{x:.4g}: %{y:.3g}<extra></extra>"}
    traces.append(base | hover | {"x": x, "y": distances, "line": {"color": theme.BLUE, "width": 3}})
    if now is not None:
        dot = {"mode": "markers", "marker": {"color": theme.ORANGE, "size": 14}, "cliponaxis": False}
        traces.append(base | hover | dot | {"x": [origin + scale * position], "y": [now.distance]})
    band = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "fillcolor": SAFE,
        "line": {"width": 0},
        "layer": "below",
    }
    shapes = [band | {"x0": origin + scale * a, "x1": origin + scale * b} for a, b in profile.safe_stretches]
    return traces, shapes, x_axis, highest


def line_name(profile: Profile) -> str:
    """Return what the line through several nodes' values is called."""
    return "Along one line" if profile.shift.worst_point is None else "Along the worst direction"


def _by_choice(network: Network, profile: Profile, now: Snapshot | None) -> _Drawn:
    seen, chances = profile.landmarks[:MOST_BARS], list(profile.choices.values())[:MOST_BARS]
    names = [sentences.states(network, {n: s for n, s in one.outcome.items() if isinstance(s, str)}) for one in seen]
    bars = {
        "type": "bar",
        "x": list(range(len(seen))),
        "y": [one.distance for one in seen],
        "marker": {"color": [theme.ORANGE if now and one.outcome == now.outcome else theme.BLUE for one in seen]},
        "width": 0.55,
        "hovertemplate": "%{y:.3g}<extra></extra>",
    }
    labels = [
        f"{name}<br>{theme.literal(sentences.percent(c))}"
        for name, c in zip(theme.labels(names, 16), chances, strict=True)
    ]
    more = f"The likeliest {MOST_BARS} outcomes" if len(profile.choices) > MOST_BARS else ""
    return [bars], [], theme.axis(more, tickvals=bars["x"], ticktext=labels), max(one.distance for one in seen)
