"""Questions about one layer or node."""
