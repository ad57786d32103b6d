"""Telling a person at a terminal or a notebook what long work is doing."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lnnkb.render.escape import plain


@contextmanager
def status_line(first: str = "reading the model") -> Iterator[Callable[[str], None]]:
    """One line on standard error that is rewritten, and gone at the end. A pipe or a log gets nothing."""
    if not sys.stderr.isatty() and "ipykernel" not in sys.modules:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(first, spinner="line") as status:
        yield lambda text: status.update(Text(plain(text)))


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that counts one step."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    is_watched = console.is_terminal or console.is_jupyter
    with Progress(*columns, console=console, transient=True, disable=not is_watched) as progress:
        task = progress.add_task(title, total=total)
        yield lambda: progress.advance(task)
