from typing import Any

from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.compiled.recipe import RecipeBook, RecipeNode


@frozen
class Member:
    name: str
    computes: str
    example: list[RecipeNode]


@frozen
class Confusable(RecipeBook):
    confusable: str
    values: dict[str, list[Any] | float | int]
    members: list[Member]
