"""The network on a screen: its graph, its layout, its tables, and what an edit did."""
