"""The float nodes that PyTorch's exporter writes for each layer. Records in matrix/layers/ name these functions."""

from lnnkb.queries.builders import elementwise, movement, weighted, windows  # noqa: F401 (they register themselves)
from lnnkb.queries.builders.application import BUILDERS, Application

__all__ = ["BUILDERS", "Application"]
