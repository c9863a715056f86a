"""The parts of the Sensitivity page."""
