"""Resolving the families of networks: each has a name of its own, and grows out of blocks that exist."""

from lnnkb.records.models.architecture import Architecture
from lnnkb.records.models.block import Block
from lnnkb.records.problems import InvalidMatrix
from lnnkb.records.resolve import Resolver


def resolve_families(resolver: Resolver) -> None:
    blocks = {record.blocks: record for record in resolver.all_of(Block)}
    for family in resolver.by_name(Architecture, "family").values():
        resolver.known(family.file, ("blocks",), family.blocks, blocks, "blocks")
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)
