"""A table of cases, and how well the network does on it."""
