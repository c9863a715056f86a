"""What every layer needs: errors, limits, checks of arguments, typed text, files, and the protocol for long work."""
