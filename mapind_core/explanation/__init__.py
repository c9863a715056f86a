"""explain(), decide() and their answers, and the taxonomy's methods."""
