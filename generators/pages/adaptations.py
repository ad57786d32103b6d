"""Each adaptation of `lnnkb.torch.adapt`, with the rules that call for it, an example and its evidence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog, level_label
from generators.markup import blocks, fenced, heading, labelled, link, page, small, table, text

if TYPE_CHECKING:
    from lnnkb.records.models.adaptation import Adaptation

_PAGE = "reference/adaptations.md"
_GRADES = {"exact": "Keeps the function", "substitution": "Needs retraining"}


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    records = sorted(catalog.matrix.adaptations, key=lambda record: (record.grade, record.adaptation))
    rows = ((link(it.adaptation, f"{_PAGE}#{it.adaptation}"), _GRADES[it.grade], text(it.summary)) for it in records)
    yield page(
        _PAGE,
        heading(1, "Adaptations"),
        f"What {link('`lnnkb.torch.adapt`', 'reference/torch.md')} can do to a PyTorch module. Each is made only where "
        "one of its rules fails on the chip and release. The evidence is that of its weakest example, taken through "
        "Linger, `lnnkb fix`, the packer and the simulator, and held against Linger's own forward pass.",
        table(("Adaptation", "Grade", "What it does"), rows),
        *(_adaptation(catalog, record) for record in records),
    )


def _adaptation(catalog: Catalog, record: Adaptation) -> str:
    examples = (
        "\n".join(
            [*(f"{name} = {' '.join(layer.split())}" for name, layer in probe.layers.items()), f"y = {probe.forward}"]
        )
        for probe in record.probes
    )
    levels = (f"{key.replace('/', ' on ')} {level_label(level)}" for key, level in sorted(record.evidence.items()))
    return blocks(
        heading(2, record.adaptation, record.adaptation),
        small(record.grade),
        text(f"{record.summary} {record.cost}"),
        fenced("\n\n".join(examples), "python") if record.function else "It has to be made by hand.",
        labelled("Replaces", ", ".join(dict.fromkeys(f"`{name}`" for row in record.replaces for name in row.of))),
        labelled("Removes", ", ".join(map(catalog.rule_link, record.removes))),
        labelled("Where `lnnkb fix` has no exact repair", ", ".join(map(catalog.rule_link, record.unless_repaired))),
        labelled("Evidence", ", ".join(levels) or level_label("none")),
    )
