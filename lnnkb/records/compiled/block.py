from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.compiled.recipe import RecipeBook


@frozen
class Block(RecipeBook):
    blocks: str
    avoid: list[str]
