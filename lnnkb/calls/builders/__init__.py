"""The constructs of each kind of call. Records in matrix/layers/ name these functions."""

from lnnkb.calls.builders import elementwise, movement, weighted, windows  # noqa: F401 (they register themselves)
