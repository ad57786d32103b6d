"""From a traced program to the constructs that the preflight judges."""

from lnnkb.torch.lowering import elementwise, layers, movement  # noqa: F401 (they register their calls)
from lnnkb.torch.lowering.builder import Builder

__all__ = ["Builder"]
