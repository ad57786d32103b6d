"""The functions that records of repairs name. An edit changes the graph at one node; a choice proposes options."""

from lnnkb.repair.functions import (
    arithmetic,
    attributes,
    bands,
    convolution,
    dialect,
    movement,
    options,
    pooling,
    recurrent,
    state,
    tables,
    wide,
    workspace,
)
from lnnkb.repair.functions.registry import EDITS, OPTION_CHOICES

__all__ = [
    "EDITS",
    "OPTION_CHOICES",
    "arithmetic",
    "attributes",
    "bands",
    "convolution",
    "dialect",
    "movement",
    "options",
    "pooling",
    "recurrent",
    "state",
    "tables",
    "wide",
    "workspace",
]
