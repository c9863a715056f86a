"""The taxonomy's methods, as sentences and figures."""
