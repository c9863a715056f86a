"""A plan of tests, as sentences, a tree and tables."""
