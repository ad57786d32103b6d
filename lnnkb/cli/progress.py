"""Telling a person at a terminal what a long command is doing."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lnnkb.render.escape import plain


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """One line on standard error that is rewritten, and gone at the end. A pipe or a log gets nothing."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("reading the model", spinner="line") as status:
        yield lambda text: status.update(Text(plain(text)))


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that counts one step."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(title, total=total)
        yield lambda: progress.advance(task)
