from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from lnnkb.engine.options import PackerOptions
from lnnkb.repair.draft import Draft, Fault
from lnnkb.repair.site import Site

Edit = Callable[[Site], None]
"""Raises Declined, before it changes the site's own node, where it does not fit."""
OptionChoice = Callable[[Draft, Sequence[Fault], Mapping[str, Any]], Iterable[PackerOptions]]
"""Gives options to try, the best first."""

EDITS: dict[str, Edit] = {}
OPTION_CHOICES: dict[str, OptionChoice] = {}


def edit(function: Edit) -> Edit:
    EDITS[function.__name__] = function
    return function


def option_choice(function: OptionChoice) -> OptionChoice:
    OPTION_CHOICES[function.__name__] = function
    return function
