"""Building blocks that deploy, for each kind of network."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.markup import bullets, heading, link, page, section, styled, table, text
from generators.recipes import is_verified, recipe_section
from generators.releases import block_by_release, chosen_release
from lnnkb import RecordError

if TYPE_CHECKING:
    from lnnkb.records.models.block import Block


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    records: list[Block] = catalog.matrix.blocks
    yield page(
        "blocks/index.md",
        heading(1, "Blocks that deploy"),
        f"Start a network from these. A verified block was built with random weights, packed by Thinker "
        f"{chosen_release(catalog)}, and gave the reference's values on the simulator. That holds for that very graph: "
        "Linger may choose other scales and attributes for yours, and memory does not simply add up. So "
        f"{link('check the whole network before you train it', 'blocks/before-training.md')}.",
        *(
            section(2, link(text(it.title), _file(it)), block_by_release(catalog, partial(_overview, it)))
            for it in records
        ),
    )
    for record in records:
        yield page(
            _file(record),
            heading(1, text(record.title)),
            f"{text(record.summary)} Each result is for the graph shown; a real export can differ in "
            f"{link('the ways listed below', f'{_file(record)}#pitfalls')}."
            if record.avoid
            else text(record.summary),
            *(recipe_section(catalog, recipe, 2) for recipe in record.recipes),
            section(
                2,
                "What usually goes wrong",
                block_by_release(catalog, partial(_pitfalls, record)),
                anchor="pitfalls",
            ),
        )


def _file(record: Block) -> str:
    return f"blocks/{record.blocks}.md"


def _overview(record: Block, catalog: Catalog) -> str:
    rows = (
        (
            link(text(recipe.title), f"{_file(record)}#{recipe.id}"),
            *("verified" * is_verified(catalog, recipe, name) for name in catalog.running),
        )
        for recipe in record.recipes
    )
    return styled("chips", table(("Block", *catalog.chip_headings), rows))


def _pitfalls(record: Block, catalog: Catalog) -> str:
    found = bullets(_pitfall(catalog, record, rule) for rule in record.avoid)
    return found or "None of the recorded pitfalls holds for this release." * bool(record.avoid)


def _pitfall(catalog: Catalog, record: Block, rule_id: str) -> str:
    if not (forms := catalog.matrix.rules(rule_id)):
        raise RecordError(f"{record.file}: there is no rule {rule_id}")
    if not (rules := [rule for rule in forms if catalog.release in rule.releases and rule.platforms]):
        return ""
    where = [name for name in catalog.running if any(name in rule.platforms for rule in rules)]
    sentences = catalog.target(rules[0].platforms[0]).wording.fill(f"{rules[0].says} {rules[0].advice}")
    repairs = catalog.repair_links(rule_id)
    return (
        catalog.rule_link(rule_id)
        + f" on {', '.join(where)}" * (where != catalog.running)
        + f": {text(sentences)}"
        + (repairs and f" `lnnkb fix` can try {repairs}.")
    )
