"""The live file: one HTML file that runs this core in a browser."""

RUNTIME_VARIABLE = "MAPIND_RUNTIME"  # names the folder for Python for the browser, in place of the user's cache
TURN = 0.1  # seconds of long work between two screens, and so about the longest that a click has to wait
