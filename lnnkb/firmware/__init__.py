"""From a package to the C that runs it on a board."""
