"""How well a network's answers agree with the known ones. Values only, and no prose."""
