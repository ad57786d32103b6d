from __future__ import annotations

from lnnkb.records.models.base import Id
from lnnkb.records.models.recipe import RecipeBook


class Block(RecipeBook):
    """A kind of network, and as `recipes` the building blocks that deploy for it."""

    blocks: Id
    avoid: list[str] = []
    """Rules that networks of this kind often break."""
