"""One file per family of operators. Each registers its definitions when it is imported."""
