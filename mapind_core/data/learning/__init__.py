"""A network from a table, and a table from a network."""
