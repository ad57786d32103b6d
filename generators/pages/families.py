"""The families of networks that `lnnkb design` sizes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.markup import code, fenced, heading, labelled, link, number, page, section, table, text
from generators.sightings import source_link
from lnnkb.inspection import Task, code_for, example_command

if TYPE_CHECKING:
    from lnnkb.records.models.architecture import Architecture

_REFERENCE = "reference/design.md"


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    families = catalog.matrix.families
    rows = ((link(text(it.title), _file(it)), code(it.family), text(it.summary)) for it in families)
    yield page(
        "families/index.md",
        heading(1, "Families of networks"),
        f"If you have a chip, an input and a budget, but no model, {link('`lnnkb design`', _REFERENCE)} sizes one of "
        "these for you. It writes a few short PyTorch files, which you train without lnnkb.",
        table(("Family", "Name", "What it is"), rows),
    )
    for family in families:
        yield _family(catalog, family)


def _file(family: Architecture) -> str:
    return f"families/{family.family}.md"


def _family(catalog: Catalog, family: Architecture) -> tuple[str, str]:
    widths, depth = family.widths, family.depth
    width = widths[len(widths) // 3]
    blocks = next(record for record in catalog.matrix.blocks if record.blocks == family.blocks)
    facts = (
        ("Input", f"{code(','.join(family.axes))}: {text(family.input_means)}"),
        ("Output", text(family.outputs)),
        ("Width", f"{widths[0]} to {widths[-1]}"),
        ("Depth", f"{depth.least} to {depth.most} {text(depth.counts)}, usually {depth.usual}"),
        ("Blocks", link(text(blocks.title), f"blocks/{blocks.blocks}.md")),
        ("Paper", f"{text(family.paper)}; {source_link(family.source)}"),
    )
    return page(
        _file(family),
        heading(1, text(family.title)),
        labelled("Start here for", text(", ".join(family.also))),
        text(family.summary),
        fenced(f"{example_command(family, catalog.running[0])} --max-psram 200KB --out-dir candidates", "sh"),
        table(("Part", "Of this family"), facts),
        _accuracy(family),
        section(
            2,
            "The code",
            fenced(code_for(family, Task(tuple(family.example), family.classes), width, depth.usual), "python"),
            lead=f"This is width {width} and depth {depth.usual}, for the input above. The command chooses your sizes.",
        ),
        boost=2,
    )


def _accuracy(family: Architecture) -> str:
    rows = (
        (
            text(it.data),
            code(it.requirements),
            *map(number, (it.width, it.depth, it.parameters, it.macs, it.share_mem_bytes, it.psram_bytes, it.epochs)),
            f"{it.float_accuracy:.1%}",
            f"**{it.accuracy:.1%}**",
        )
        for it in family.trained
    )
    headings = ("Data", "Requirements", "Width", "Depth", "Parameters", "MACs", "Shared", "PSRAM", "Epochs", "Float")
    method = (
        "Each row is the first candidate for its requirements, trained once. Memory is in bytes. The package ran on "
        f"the vendor's simulator. See {link('the method and the data', f'{_REFERENCE}#accuracy')}."
    )
    if not family.trained:
        return section(2, "Accuracy", "No accuracy has been measured for this family.")
    return section(2, "Accuracy", table((*headings, "Package"), rows), lead=method)
