"""Labels in one column, and their text wrapped beside it."""

from collections.abc import Iterable, Iterator
from textwrap import wrap

from click import style

from lnnkb.render.escape import plain

WIDTH = 120


def labelled_rows(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    listed = [(plain(label), plain(words)) for label, words in rows]
    indent = max((8, *(len(label) for label, _ in listed))) + 4
    for label, words in listed:
        first, *rest = wrap(words, max(WIDTH - indent, 40), break_long_words=False, break_on_hyphens=False) or [""]
        yield f"  {style(label.ljust(indent - 2), dim=True)}{first}"
        yield from (" " * indent + line for line in rest)
