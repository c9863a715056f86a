"""Each screen is a function from the session to one value, which the dashboard and the live file both draw."""
