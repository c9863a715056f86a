"""Reading a heatmap's markup."""

import json
from xml.etree import ElementTree


def nodes_of(button):
    return tuple(json.loads(button.get("data-action"))["nodes"])


def cells(heatmap):
    """Return each set's button."""
    return {nodes_of(button): button for button in ElementTree.fromstring(heatmap).iter("button")}
