"""Each module has `pages(catalog)`, which yields the path and the text of its files."""
