from collections.abc import Callable

from lnnkb.torch.rewriting import CallSite

CallEdit = Callable[[CallSite], None]
"""Replaces the site's call, or raises Unfit before it has changed anything."""

EDITS: dict[str, CallEdit] = {}


def adaptation(function: CallEdit) -> CallEdit:
    EDITS[function.__name__] = function
    return function
