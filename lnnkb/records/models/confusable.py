from typing import Any

from lnnkb.records.models.base import Id, Name, Part
from lnnkb.records.models.recipe import WithRecipes, WrittenRecipeNode


class WrittenMember(Part):
    name: str
    """An operator type, or a name that people take for one."""
    computes: str
    example: list[WrittenRecipeNode] = []
    """Its result is computed, never written down."""


class WrittenConfusable(WithRecipes):
    """Operators that look alike: what each computes, and as `recipes` the graphs that do what is usually meant."""

    confusable: Id
    values: dict[Name, list[Any] | float | int] = {}
    """The tensors of the worked example: float32 if a number has a decimal point, else int64."""
    members: list[WrittenMember]
