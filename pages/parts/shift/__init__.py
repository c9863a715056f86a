"""The parts of the Posterior shift page."""
