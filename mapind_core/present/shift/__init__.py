"""The shift of a continuous answer, as sentences and plots."""
