"""Whether two lists of tensors are the same but for rounding, and further inputs to ask that on."""

from collections.abc import Sequence
from typing import Any

import torch

from lnnkb.torch.program import mapped

_ROUNDING = 2e-4
"""Of the largest value: what float32 loses over a deep network when sums are reordered."""


def same_shapes(wanted: Sequence[torch.Tensor], found: Sequence[torch.Tensor]) -> bool:
    return [tensor.shape for tensor in wanted] == [tensor.shape for tensor in found]


def difference(wanted: Sequence[torch.Tensor], found: Sequence[torch.Tensor]) -> float:
    if not same_shapes(wanted, found):
        return float("inf")
    gaps = [(one.double() - other.double()).abs() for one, other in zip(wanted, found, strict=True) if one.numel()]
    alike = [
        one.isnan() & other.isnan() | (one == other) for one, other in zip(wanted, found, strict=True) if one.numel()
    ]
    return max(
        (float(gap.masked_fill(same, 0).nan_to_num(torch.inf).max()) for gap, same in zip(gaps, alike, strict=True)),
        default=0.0,
    )


def within_rounding(wanted: Sequence[torch.Tensor], found: Sequence[torch.Tensor]) -> bool:
    def bound(tensor: torch.Tensor) -> float:
        return _ROUNDING * float(tensor.double().nan_to_num(0, 0, 0).abs().max()) + 1e-6 if tensor.numel() else 0.0

    return len(wanted) == len(found) and all(
        difference([one], [other]) <= bound(one) for one, other in zip(wanted, found, strict=True)
    )


def moved(arguments: tuple[Any, ...], by: float = 0.25) -> tuple[Any, ...]:
    """A copy on the CPU, with noise on its real values. That shows a result which was mistaken for a constant."""
    generator = torch.Generator().manual_seed(0)

    def copy(leaf: Any) -> Any:
        if not isinstance(leaf, torch.Tensor):
            return leaf
        own = leaf.detach().cpu().clone()
        if not (by and own.is_floating_point() and own.numel()):
            return own
        noise = torch.rand(own.shape, generator=generator).to(own.dtype)
        # The noise keeps each sign, since a model may take a logarithm of its input.
        return own * (1 - by * noise) if own.any() else noise * by

    result: tuple[Any, ...] = mapped(arguments, copy)
    return result
