"""The public calls that both compute and present: the report, a notebook's figures, and a table of cases."""
