"""The answer itself, in a voice for each kind of answer."""
