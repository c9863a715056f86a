"""All that a user has made: the workspace, its actions and history, and the results that a server remembers."""
