"""One thin renderer per output format."""
