"""The paper's Figure 1a: f(H | e) beside f(H | r, e), at R's mean, at ±d and at one chosen outcome.

One hypothesis node gets its densities, two get ellipses, and more get a small panel each. The axes hold still as the
outcome changes, so that the eye sees the curve move.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mapind_core.base.criterion import MANHATTAN
from mapind_core.inference.continuous.gaussian import length
from mapind_core.network.model import Network
from mapind_core.present import graph_objects as go
from mapind_core.present import sentences, theme
from mapind_core.present.bars import Trace
from mapind_core.present.theme import SAFE, faint, projected, titled
from mapind_core.stability.shift.profile import Profile, Snapshot

MOST_PANELS = 12
ELLIPSE = 2.0  # the Mahalanobis distance of an outline


class _Layer(NamedTuple):
    seen: Snapshot
    name: str
    line: dict[str, Any]
    fill: str | None = None
    listed: bool = True


def posterior(network: Network, profile: Profile, now: Snapshot, height: int = 320, plain: bool = False) -> go.Figure:
    """Draw the posterior before and after. A `plain` figure is for a reader who has yet to meet ε and d."""
    layers = list(_layers(profile, now))
    if plain:
        layers = [layers[0], layers[-1]._replace(name="After")]
    if len(profile.hypothesis) == 2:
        traces, layout = _ellipses(network, profile, layers)
        height += 60
    else:
        nodes = panels(profile)
        traces, layout = _densities(network, profile, layers, nodes)
        height = max(height, 40 + 150 * layout["grid"]["rows"])
    traces = [trace for trace in traces if not (plain and trace.get("fillcolor") == SAFE)]
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False}
    return projected(theme.figure(traces, height, legend=legend, hovermode=False, **layout))


def panels(profile: Profile) -> list[int]:
    """Return the hypothesis nodes that are drawn: all, or those that move most for their spread."""
    std = profile.response.belief.std
    moves = np.ptp([seen.mode for seen in profile.extremes], axis=0) / np.where(std > 0, std, np.inf)
    return sorted(np.argsort(-moves, kind="stable")[:MOST_PANELS].tolist())


def _layers(profile: Profile, now: Snapshot) -> Iterator[_Layer]:
    yield _Layer(profile.before, "Before", {"color": theme.BLUE, "width": 3}, faint(theme.BLUE, 0.16))
    if profile.varying:
        low, middle, high = profile.landmarks
        far = {"color": theme.PURPLE, "width": 1.8, "dash": "dash"}
        yield _Layer(middle, "After: at the mean", {"color": theme.GREY, "width": 1.8, "dash": "dot"})
        yield _Layer(low, f"at ±{sentences.number(profile.shift.d)} s.d.", far)
        yield _Layer(high, "", far, listed=False)
    else:
        others = [seen for seen in profile.landmarks[:6] if seen.outcome != now.outcome]
        for i, seen in enumerate(others):
            yield _Layer(seen, "After the others", {"color": theme.PURPLE, "width": 1.8, "dash": "dash"}, listed=not i)
    yield _Layer(now, "After this outcome", {"color": theme.ORANGE, "width": 3.5}, faint(theme.ORANGE, 0.2))


def _densities(
    network: Network, profile: Profile, layers: list[_Layer], nodes: list[int]
) -> tuple[list[Trace], dict[str, Any]]:
    columns = 1 if len(nodes) == 1 else 2 if len(nodes) == 4 else 3
    grid = {"rows": -(-len(nodes) // columns), "columns": columns, "pattern": "independent", "xgap": 0.1, "ygap": 0.45}
    traces: list[Trace] = []
    layout: dict[str, Any] = {"grid": grid, "annotations": []}
    for panel, node in enumerate(nodes, 1):
        suffix, first = str(panel) * (panel > 1), panel == 1
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "type": "scatter", "mode": "lines"}
        top = 1.15 * (max(seen.density(node)[1].max(initial=0) for seen in profile.extremes) or 1)
        start, end = (float(layer.seen.mode[node]) for layer in (layers[0], layers[-1]))
        if profile.tolerance is not None:
            x = start + profile.tolerance[node] * np.array([-1, -1, 1, 1])
            traces.append(axes | _safe(x, [0, top, top, 0]) | {"showlegend": first})
        for layer in layers:
            x, y = layer.seen.density(node)
            if not len(x):  # no spread is left, so the density is a spike
                x, y = np.full(2, layer.seen.mode[node]), np.array([0, 0.87 * top])
            fill = {"fill": "tozeroy", "fillcolor": layer.fill} if layer.fill else {}
            traces.append(axes | _line(layer, x, y, first) | fill)
        for mode, colour in ((start, theme.BLUE), (end, theme.ORANGE)):
            stem = {"x": [mode, mode], "y": [0, 0.94 * top], "line": {"color": colour, "width": 1.2}}
            traces.append(axes | stem | {"showlegend": False})
        extent = _extent(profile, node, 3.2)
        if abs(end - start) > 0.015 * (extent[1] - extent[0]):
            layout["annotations"].append(_arrow((start, 0.94 * top), (end, 0.94 * top), suffix))
        title = titled(network, profile.hypothesis[node], 60 if len(nodes) == 1 else 24)
        layout[f"xaxis{suffix}"] = theme.axis(range=extent, showgrid=False) | title
        layout[f"yaxis{suffix}"] = theme.axis(range=[0, top], visible=False)
    return traces, layout


def _ellipses(network: Network, profile: Profile, layers: list[_Layer]) -> tuple[list[Trace], dict[str, Any]]:
    base, start, end = {"type": "scatter", "mode": "lines"}, layers[0].seen.mode, layers[-1].seen.mode
    traces: list[Trace] = []
    if profile.tolerance is not None:
        angles = np.linspace(0, 2 * np.pi, 5 if profile.shift.distance == MANHATTAN else 97)
        traces.append(base | _safe(*(start + profile.tolerance * np.c_[np.cos(angles), np.sin(angles)]).T))
    for layer in layers:
        weights = layer.seen.weights[:6]
        for j, weight in enumerate(weights[weights >= 0.02 * weights[0]]):
            fill = {"fill": "toself", "fillcolor": layer.fill} if layer.fill else {}
            opacity = {"opacity": 0.25 + 0.75 * weight / weights[0]}
            x, y = layer.seen.ellipse(j, ELLIPSE).T
            traces.append(base | _line(layer, x, y, not j) | fill | opacity)
    if profile.shift.worst_point is not None and profile.shift.moves:
        x, y = np.array([seen.mode for seen in profile.landmarks]).T
        line = {"line": {"color": theme.PURPLE, "width": 2}, "mode": "lines+markers", "marker": {"size": [8, 0, 8]}}
        traces.append(base | line | {"x": x, "y": y, "name": "Worst direction"})
    modes = {"mode": "markers", "marker": {"color": [theme.BLUE, theme.ORANGE], "size": 12}, "showlegend": False}
    traces.append(base | modes | {"x": [start[0], end[0]], "y": [start[1], end[1]]})
    x_axis, y_axis = (
        theme.axis(range=_extent(profile, node, ELLIPSE + 0.2)) | titled(network, name, 40)
        for node, name in enumerate(profile.hypothesis)
    )
    return traces, {"xaxis": x_axis, "yaxis": y_axis}


def _extent(profile: Profile, node: int, spreads: float) -> list[float]:
    """Return an axis range that holds the modes, and the bulk of the density, wherever the slider is."""
    ends: list[float] = []
    for seen in profile.extremes:
        heavy = seen.weights > 0.02 * seen.weights[0]
        reach = spreads * length(seen.roots[heavy, node])
        ends += [*(seen.means[heavy, node] - reach), *(seen.means[heavy, node] + reach)]
    margin = 0.02 * (max(ends) - min(ends)) or abs(ends[0]) / 10 or 1
    return [min(ends) - margin, max(ends) + margin]


def _line(layer: _Layer, x: Any, y: Any, shown: bool) -> Trace:
    line = layer.line | {"simplify": False}  # or Plotly leaves corners at the peaks
    return {"x": x, "y": y, "line": line, "name": layer.name, "showlegend": shown and layer.listed}


def _safe(x: Any, y: Any) -> Trace:
    return {"x": x, "y": y, "fill": "toself", "fillcolor": SAFE, "line": {"width": 0}, "name": "Within ε"}


def _arrow(start: tuple[float, float], end: tuple[float, float], suffix: str) -> dict[str, Any]:
    axes = {"xref": f"x{suffix}", "axref": f"x{suffix}", "yref": f"y{suffix}", "ayref": f"y{suffix}"}
    look = {"text": "", "arrowhead": 2, "arrowwidth": 2, "arrowcolor": theme.ORANGE}
    return {"ax": start[0], "ay": start[1], "x": end[0], "y": end[1]} | axes | look


def at_farthest(network: Network, profile: Profile, height: int = 320) -> tuple[Snapshot, go.Figure]:
    """Return the landmark that moves the answer most, and a figure of the posterior there."""
    seen = max(profile.landmarks[::-1], key=lambda seen: round(seen.distance / profile.shift.epsilon, 6))
    return seen, posterior(network, profile, seen, height)
