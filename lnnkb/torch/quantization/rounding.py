"""Rounding a layer's weights so that its outputs, and not the weights themselves, change least.

Each weight's error is made up for by those still to be rounded, as far as their inputs go together with its own
(Frantar et al., 2022). The bias takes up the mean of what remains.
"""

from __future__ import annotations

from math import floor, log2, prod

import torch
from torch import Tensor, nn
from torch.nn import functional

from lnnkb.torch.quantization.weights import by_group

Dense = nn.Linear | nn.Conv1d | nn.Conv2d

FINEST_EXPONENT = 15
"""Kernels work in Q15, and a bias must hold the product of two scales."""
_WIDEST_BLOCK = 288
"""Inputs are taken to go together only within blocks, which keeps the cost linear in the number of weights."""
_MOST_ROWS = 4096
_DAMPING = 0.01
_CLIPPING_BITS = 3


def exponent_holding(largest: float, bits: int) -> int:
    """That of the finest scale which holds a value."""
    finest = FINEST_EXPONENT + max(bits - 8, 0) // 2
    return min(max(floor(log2((2 ** (bits - 1) - 1) / largest)), 0), finest) if largest else min(bits - 1, finest)


def on_grid(values: Tensor, scale: Tensor | float, bits: int) -> Tensor:
    return (values * scale + 0.5).floor().clamp(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) / scale


class InputMoments:
    """The mean and the products of the values that one layer's weights meet, by block."""

    def __init__(self, layer: Dense) -> None:
        self.layer = layer
        self.groups, _, inputs, taps = by_group(layer).shape
        self.width = inputs * taps
        self.blocks = -(-self.width // _WIDEST_BLOCK)
        self.block = -(-self.width // self.blocks)
        self.rows = 0
        self.sums = torch.zeros(self.groups * self.blocks, self.block, dtype=torch.float64)
        self.products = torch.zeros(self.groups * self.blocks, self.block, self.block, dtype=torch.float64)
        self._centre: Tensor | None = None

    def add(self, x: Tensor) -> None:
        rows = self._in_blocks(self._windows(x.detach()).reshape(-1, self.groups, self.width).transpose(0, 1))
        # Products about a first mean keep their digits in single precision.
        self._centre = rows.mean(1, keepdim=True) if self._centre is None else self._centre
        rows = rows - self._centre
        self.rows += rows.shape[1]
        self.sums += rows.sum(1)
        self.products += rows.transpose(1, 2) @ rows

    @torch.no_grad()
    def round_weights(self, layer: Dense, bits: int) -> int:
        """Puts the weights of `layer`, a twin of the watched one, on a grid. Returns the exponent of its scale."""
        assert self._centre is not None
        weights = self._in_blocks(by_group(layer).flatten(2)).double()
        offset = self.sums / self.rows
        mean = (offset + self._centre.squeeze(1)).unsqueeze(2)
        moments = self.products / self.rows - offset.unsqueeze(2) * offset.unsqueeze(1)
        moments = moments if layer.bias is not None else moments + mean * mean.transpose(1, 2)
        # Few rows show connections that are not there.
        diagonal = moments.diagonal(dim1=1, dim2=2)
        diagonal *= 1 + self.block / self.rows
        diagonal += _DAMPING * diagonal.mean(1, keepdim=True) + 1e-6 * diagonal.max() + 1e-12
        coarsest = exponent_holding(float(weights.abs().max()), bits)
        exponents = range(coarsest, max(min(coarsest + _CLIPPING_BITS, FINEST_EXPONENT), coarsest) + 1)
        errors = ((exponent, on_grid(weights, 2.0**exponent, bits) - weights) for exponent in exponents)
        _, exponent = min((float((error @ moments * error).sum()), exponent) for exponent, error in errors)
        rounded = _compensated(weights, moments, 2.0**exponent, bits)
        if layer.bias is not None:
            shift = ((weights - rounded) @ mean).reshape(self.groups, self.blocks, -1).sum(1)
            layer.bias = nn.Parameter(layer.bias + shift.flatten().float(), layer.bias.requires_grad)
        rows = rounded.reshape(self.groups, self.blocks, -1, self.block).transpose(1, 2).flatten(2)[..., : self.width]
        layer.weight = nn.Parameter(rows.reshape(layer.weight.shape).float(), layer.weight.requires_grad)
        return exponent

    def _in_blocks(self, rows: Tensor) -> Tensor:
        """From [groups, rows, width] to [groups * blocks, rows, block]."""
        padded = functional.pad(rows, (0, self.blocks * self.block - self.width))
        return padded.reshape(self.groups, -1, self.blocks, self.block).transpose(1, 2).flatten(0, 1)

    def _windows(self, x: Tensor) -> Tensor:
        """A row for each of a random choice of positions, in the order of the weights."""
        layer = self.layer
        if isinstance(layer, nn.Linear):
            x = x.reshape(-1, layer.in_features)
        else:
            rank = len(layer.kernel_size)
            mode = "constant" if layer.padding_mode == "zeros" else layer.padding_mode
            x = functional.pad(x.reshape(-1, *x.shape[-1 - rank :]), layer._reversed_padding_repeated_twice, mode)
            for axis, (size, stride, gap) in enumerate(
                zip(layer.kernel_size, layer.stride, layer.dilation, strict=True)
            ):
                x = x.unfold(2 + axis, (size - 1) * gap + 1, stride)[..., ::gap]
            x = x.movedim(1, 1 + rank)
        positions = x.shape[: x.dim() // 2]
        chosen, index = torch.randperm(prod(positions))[:_MOST_ROWS], list[Tensor]()
        for size in reversed(positions):
            index.insert(0, chosen % size)
            chosen = chosen // size
        return x[tuple(index)]


def _compensated(weights: Tensor, moments: Tensor, scale: float, bits: int) -> Tensor:
    spread = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(moments)), upper=True).float()
    columns = weights.transpose(1, 2).float().contiguous()
    for index in range(columns.shape[1]):
        rounded = on_grid(columns[:, index], scale, bits)
        error = (columns[:, index] - rounded) / spread[:, index, index, None]
        columns[:, index + 1 :].addcmul_(spread[:, index, index + 1 :, None], error.unsqueeze(1), value=-1)
        columns[:, index] = rounded
    return columns.transpose(1, 2).double()
