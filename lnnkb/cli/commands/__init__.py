"""One module per command, named after it, each with a `command`. Only the one that is called is imported."""
