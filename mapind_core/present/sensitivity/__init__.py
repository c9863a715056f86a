"""The three doubts, about one number, all the numbers and the findings, as sentences and figures."""
