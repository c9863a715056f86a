"""Results as words and figures, with a folder for each analysis. Nothing here runs the engine."""
