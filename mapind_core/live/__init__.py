"""The live file: one HTML file that runs this core in a browser."""
