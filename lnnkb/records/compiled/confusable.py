from dataclasses import dataclass
from typing import Any

from lnnkb.records.compiled.recipe import RecipeBook, RecipeNode


@dataclass(frozen=True)
class Member:
    name: str
    computes: str
    example: list[RecipeNode]


@dataclass(frozen=True)
class Confusable(RecipeBook):
    confusable: str
    values: dict[str, list[Any] | float | int]
    members: list[Member]
