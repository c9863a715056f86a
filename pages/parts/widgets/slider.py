"""A slider that redraws the page while it is dragged.

slider.show("Chance of heads", 50, (0, 100, 1), lambda value: ..., key="heads", unit="%")
"""

from collections.abc import Callable

from mapind_core.screens.screen import slider_part
from pages.parts.widgets import actions


def show(
    label: str,
    value: float,
    extent: tuple[float, float, float],
    on_move: Callable[[float], object],
    key: str,
    decimals: int | None = None,
    unit: str = "",
) -> None:
    """Show `value`, even after a refusal. `extent` is the least, the most and the step. `label` is for screen readers.

    A drag calls `on_move` many times, so it should not make a step that can be undone.
    """
    data, (low, high, _) = slider_part(label, value, extent, decimals, unit), extent
    # A late move may have been made on the slider of another question.
    actions.mount("slider.js", key, data, lambda action: on_move(min(max(float(action["value"]), low), high)))
