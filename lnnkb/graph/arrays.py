"""From numpy's arrays to a tensor's values, without onnx."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lnnkb.graph.model import Values

_LONGEST_LIST = 64


def flat_values(array: NDArray[Any]) -> Values:
    """An array as a tensor's values. A view gives Python's own numbers as a list would, at an eighth of the memory."""
    flat = np.ascontiguousarray(array).reshape(-1)
    return flat.data if flat.size > _LONGEST_LIST and flat.dtype != np.float16 else flat.tolist()
