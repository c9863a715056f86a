"""The Lessons page as a screen. `page` gives the whole of it, and `lessons.student` takes its actions."""
