"""The comparison of chips: one table for each model."""

from collections.abc import Iterator, Sequence

from click import style

from lnnkb.engine.report import Verdict
from lnnkb.project.chips import ChipRow
from lnnkb.render.escape import markdown, plain
from lnnkb.render.table import Table, number, shortened
from lnnkb.render.text import labelled

_LONGEST_NAME = 28
_FORECASTS: dict[Verdict | None, str] = {"supported": "likely works", "blocked": "likely blocked", "unknown": "unknown"}
_RE_EXPORT = (
    "An export is for one chip. For the others, `New export`, the memory and the blocker are a forecast for the same "
    "network, exported for that chip and then fixed."
)
_FLOAT = "A forecast, for Linger's export of this float model. Memory is in bytes, before `lnnkb fix`."
_MEMORY = "Memory is in bytes, after `lnnkb fix`."
_MORE = "`lnnkb check -p CHIP` gives one chip's findings in full."


def chip_tables(rows: Sequence[ChipRow]) -> Iterator[tuple[str, Table, list[str]]]:
    """Each model's name, table and notes."""
    by_model: dict[str, list[ChipRow]] = {}
    for row in rows:
        by_model.setdefault(row.model, []).append(row)
    for model, own in by_model.items():
        is_float = own[0].is_float
        foreign = not is_float and any(row.after_export for row in own)
        cells = [
            [
                *(row.platform, row.verdict, _FORECASTS[row.after_export] if is_float else row.after_fix),
                *([_FORECASTS.get(row.after_export, "")] * foreign),
                f"{number(row.share_mem_bytes)} of {number(row.share_mem_capacity)}" if row.share_mem_bytes else "-",
                "-" if row.psram_bytes is None else number(row.psram_bytes),
                row.blocker + (f" at {shortened(row.blocker_node, _LONGEST_NAME)}" if row.blocker_node else ""),
            ]
            for row in own
        ]
        headings = [
            "Chip",
            "Verdict",
            "After fix",
            *["New export"] * foreign,
            "Shared memory",
            "PSRAM",
            "First blocker",
        ]
        notes = [_FLOAT] if is_float else [_RE_EXPORT] * foreign + [_MEMORY]
        yield model, Table(headings, cells, ("Shared memory", "PSRAM")), [*notes, _MORE]


def as_text(rows: Sequence[ChipRow]) -> str:
    return "\n\n".join(
        "\n".join([style(plain(model), bold=True), *table.text_lines(), "", *(labelled("note", it) for it in notes)])
        for model, table, notes in chip_tables(rows)
    )


def as_markdown(rows: Sequence[ChipRow]) -> str:
    return "\n\n".join(
        "\n".join([f"## Chips for {markdown(model)}", "", *table.markdown_lines(), " ".join(notes)])
        for model, table, notes in chip_tables(rows)
    )
