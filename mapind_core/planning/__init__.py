"""What to observe next, in what order, and when to stop."""
