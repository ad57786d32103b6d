from __future__ import annotations

from typing import Any

from lnnkb.records.models.base import Id, Name
from lnnkb.records.models.recipe import RecipeBook, RecipeNode
from lnnkb.records.part import Part


class Member(Part):
    name: str
    """An operator type, or a name that people take for one."""
    computes: str
    example: list[RecipeNode] = []
    """Its result is computed, never written down."""


class Confusable(RecipeBook):
    """Operators that look alike: what each computes, and as `recipes` the graphs that do what is usually meant."""

    confusable: Id
    values: dict[Name, list[Any] | float | int] = {}
    """The tensors of the worked example: float32 if a number has a decimal point, else int64."""
    members: list[Member]
