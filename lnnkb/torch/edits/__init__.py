"""The functions that the records in matrix/adaptations/ name."""

from lnnkb.torch.edits import (  # noqa: F401 (they register their functions)
    activations,
    arithmetic,
    attention,
    convolutions,
    norms,
    pools,
    recurrent,
    spelling,
)
from lnnkb.torch.edits.registry import EDITS

__all__ = ["EDITS"]
