"""From the matrix and docs/ to the plain Markdown that MkDocs builds. Run from a checkout: `python -m generators`."""
