"""The part numbers, and what was seen on real chips."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.markup import blocks, code, codes, heading, labelled, link, number, page, section, table, text
from generators.sightings import PAGE, headline, source_link

if TYPE_CHECKING:
    from lnnkb.records.models.chip import Sighting


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    yield _parts(catalog)
    yield page(
        PAGE,
        heading(1, "Reports from chips"),
        "All other evidence on this site comes from the vendor's x86 simulator. These are the things that people have "
        "seen on a board. A report is shown beside the verdict of each model that it fits. It changes that verdict "
        f"only if it is a confirmed failure. You can {link('add your own', 'guide/board.md#report-what-you-saw')}.",
        *(_report(catalog, sighting) for sighting in catalog.matrix.sightings),
    )


def _parts(catalog: Catalog) -> tuple[str, str]:
    chips = {chip.part: chip for chip in catalog.matrix.parts.values()}.values()
    parts = (
        (
            codes((chip.part, *chip.also)),
            text(chip.platform),
            "yes" if chip.npu else "**no**",
            number(chip.psram_bytes),
            source_link(chip.source),
        )
        for chip in chips
    )
    budgets = (
        (
            code(sdk.sdk),
            f"{text(sdk.title)}, {code(sdk.sample)}",
            text(sdk.thinker),
            number(sdk.share_mem_bytes),
            number(sdk.psram_buffer_bytes),
            source_link(sdk.source),
        )
        for sdk in catalog.matrix.sdks.values()
    )
    return page(
        "platforms/parts.md",
        heading(1, "Part numbers"),
        "`-p` takes each of these numbers, in any case. A part without an NPU runs no model.",
        table(("Part", "Platform", "NPU", "PSRAM, bytes", "Read from"), parts),
        section(
            2,
            "The pools of the SDKs' samples",
            table(("`--budget`", "Sample", "Thinker", "Shared memory, bytes", "PSRAM, bytes", "Read from"), budgets),
        ),
    )


def _report(catalog: Catalog, sighting: Sighting) -> str:
    return blocks(
        heading(2, headline(catalog, sighting), sighting.sighting),
        f"{text(sighting.says)} ({source_link(sighting.source)})",
        labelled("Operators", ", ".join(map(catalog.operator_link, sighting.pattern))),
        labelled("Self-test", code(sighting.self_test)),
        labelled("What to do", text(sighting.advice)),
    )
