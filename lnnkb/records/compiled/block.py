from dataclasses import dataclass

from lnnkb.records.compiled.recipe import RecipeBook


@dataclass(frozen=True)
class Block(RecipeBook):
    blocks: str
    avoid: list[str]
