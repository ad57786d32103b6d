"""Showing a trace the same calls under every version of torch."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch.nn import functional


class Unstated(str):
    """A default, as against the same text given by the caller."""


def _with_tuples(name: str) -> Callable[..., Any]:
    builtin = getattr(torch.Tensor, name)

    def indexing(tensor: torch.Tensor, index: Any, *assigned: Any) -> Any:
        simple = index is None or index is Ellipsis or isinstance(index, int | slice)
        return builtin(tensor, (index,) if simple else index, *assigned)

    indexing.__name__, indexing.__qualname__ = name, f"Tensor.{name}"
    return indexing


@contextmanager
def every_call_shown() -> Iterator[None]:
    """Changes no result. torch 2.0 shows an indexing only if its index is a tuple.

    It also passes on only the mode that F.pad was given, and Linger stops without one; later versions fill it in.
    """
    with ExitStack() as stack:
        for name in ("__getitem__", "__setitem__"):
            stack.enter_context(patch.object(torch.Tensor, name, _with_tuples(name)))
        if defaults := getattr(functional.pad, "__defaults__", None):
            functional.pad.__defaults__ = (Unstated(defaults[0]), *defaults[1:])
            stack.callback(setattr, functional.pad, "__defaults__", defaults)
        yield
