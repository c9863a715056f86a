"""Tables of cases, in CSV and xlsx."""
