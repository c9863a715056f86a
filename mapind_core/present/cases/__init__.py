"""A table of cases and the comparison of named cases, as sentences, figures and tables."""
