"""Plans: how the packer and the kernels cut, pad and stage a layer, as functions that expressions call.

A plan function takes keyword arguments only, holds no limit of its own, and gives a plain value or a NamedTuple.
"""

from lnnkb.records.kernels import convolution, matrix_product, pool, windows
from lnnkb.records.kernels.registry import PLANS

__all__ = ["PLANS", "convolution", "matrix_product", "pool", "windows"]
