"""The controls and figures that pages are made of."""
