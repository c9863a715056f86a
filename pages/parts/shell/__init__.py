"""What stands around every page: the frame, the sidebar, the user's workspace, and keeping it. Start with `frame`."""
