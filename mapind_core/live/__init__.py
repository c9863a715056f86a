"""The live file: one HTML file that runs this core in a browser."""

RUNTIME_VARIABLE = "MAPIND_RUNTIME"  # names the folder for Python for the browser, in place of the user's cache
