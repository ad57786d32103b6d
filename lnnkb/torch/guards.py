"""What an adapted module calls to refuse an input for which its generated code would be wrong."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import fx, nn

from lnnkb.errors import UsageError
from lnnkb.torch.program import leaves

FixedSize = tuple[int, int, int, str]
"""The number of a tensor among the arguments, one of its axes, the size there, and the tensor's name."""
_AGAIN = "Adapt the original module again, with an example like this input."


def expect_argument(given: Any, wanted: Any, name: str) -> None:
    if (given is None) != (wanted is None) or (wanted is not None and given != wanted):
        shown = "a tensor" if isinstance(given, torch.Tensor) else repr(given)
        raise UsageError(f"the adapted module is fixed to {name}={wanted!r}, and was given {shown}. {_AGAIN}")


def expect_default(given: Any, default: Any, name: str) -> None:
    """In generated code, None stands for every default."""
    if given is not None and (default is None or given != default):
        raise UsageError(f"the adapted module is fixed to the default of {name}, and was given another value. {_AGAIN}")


def expect_comparison(left: int, comparison: str, right: int, outcome: bool, source: str) -> None:
    if bool(getattr(operator, comparison)(left, right)) != outcome:
        raise UsageError(
            f"the adapted module is fixed to the example's side of the test of a size at {source}. {_AGAIN}"
        )


def expect_sizes(arguments: Any, fixed: Sequence[FixedSize]) -> None:
    tensors = [leaf for leaf in leaves(arguments) if isinstance(leaf, torch.Tensor)]
    for number, axis, size, name in fixed:
        if (
            number < len(tensors)
            and axis < tensors[number].dim()
            and (given := int(tensors[number].shape[axis])) != size
        ):
            raise UsageError(
                f"the adapted module is fixed to {size} on axis {axis} of {name}, and was given {given}. {_AGAIN}"
            )


@dataclass
class _SizeHook:
    fixed: tuple[FixedSize, ...]

    def __call__(self, module: nn.Module, arguments: tuple[Any, ...]) -> None:
        expect_sizes(arguments, self.fixed)


def add_call(graph: fx.Graph, function: Any, *arguments: Any) -> fx.Node:
    node = graph.call_function(function, arguments)
    node.meta["is_wrapped"] = True  # so that unpickling, which traces the code, leaves it a call
    return node


def fix_sizes(model: nn.Module, fixed: tuple[FixedSize, ...]) -> None:
    """In the code itself where that is generated, since a copy of a GraphModule loses its hooks."""
    if not isinstance(model, fx.GraphModule):
        model.register_forward_pre_hook(_SizeHook(fixed))
        return
    inputs = [node for node in model.graph.nodes if node.op == "placeholder"]
    with model.graph.inserting_after(inputs[-1]):
        add_call(model.graph, expect_sizes, tuple(inputs), fixed)
    model.recompile()
