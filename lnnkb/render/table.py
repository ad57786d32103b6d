"""A table of plain text, for the terminal and as Markdown; the HTML page takes the same tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from lnnkb.render.escape import markdown, plain


@dataclass
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[str] = ()
    """The headings of the columns that align to the right."""

    def text_lines(self) -> list[str]:
        from rich.cells import cell_len  # Chinese names are twice as wide as they are long

        cells = [[plain(cell) for cell in row] for row in (self.headings, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

        def padded(cell: str, heading: str, width: int) -> str:
            space = " " * (width - cell_len(cell))
            return space + cell if heading in self.numeric else cell + space

        return ["  " + "  ".join(map(padded, row, self.headings, widths)).rstrip() for row in cells]

    def markdown_lines(self) -> list[str]:
        first, *others = (f"| {' | '.join(map(markdown, row))} |" for row in (self.headings, *self.rows))
        rule = "".join("|--:" if heading in self.numeric else "|---" for heading in self.headings)
        return [first, f"{rule}|", *others, ""]


def number(value: int | None) -> str:
    return "?" if value is None else f"{value:,}"


def shortened(name: str, length: int) -> str:
    """A node's name begins with its module, which tells most."""
    return name if len(name) <= length else f"{name[: length - 1]}…"
