"""Finds the command, and turns every failure and interruption into one line and an exit status."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from lnnkb.cli.output import prepare_streams
from lnnkb.errors import LnnkbError
from lnnkb.render.escape import plain
from lnnkb.version import __version__

UNUSABLE, INTERNAL_ERROR, PIPE_CLOSED = 2, 70, 141
_SIGNAL_BASE = 128
_DEBUG = "LNNKB_DEBUG"


class _Terminated(KeyboardInterrupt):
    """A signal that asks for the end. It unwinds as Ctrl-C does, so the same cleaning up follows."""


def _complain(text: str) -> None:
    with suppress(OSError):  # after a hang-up there is no terminal
        click.echo(f"lnnkb: {plain(text)}", err=True)


@contextmanager
def _expected_failures() -> Iterator[None]:
    """Left to click, each of these would exit with 1, which means blocked."""
    try:
        yield
    except BrokenPipeError:
        # The reader has all it wants; keep Python from complaining again as it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(PIPE_CLOSED) from None
    except (LnnkbError, OSError, MemoryError) as error:
        _complain("this computer ran out of memory" if isinstance(error, MemoryError) else str(error))
        raise click.exceptions.Exit(UNUSABLE) from None
    except KeyboardInterrupt as interruption:
        _complain("interrupted")
        number = interruption.args[0] if isinstance(interruption, _Terminated) else signal.SIGINT
        raise click.exceptions.Exit(_SIGNAL_BASE + number) from None


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"lnnkb.cli.commands.{cmd_name}").command
        return command

    def make_context(self, *arguments: Any, **settings: Any) -> click.Context:
        with _expected_failures():
            return super().make_context(*arguments, **settings)

    def invoke(self, ctx: click.Context) -> object:
        with _expected_failures():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="lnnkb")
def cli() -> None:
    """Will this model work on a LISTENAI chip? Says what will happen, why, how we know, and what to do.

    Exit status: 0 supported, 1 blocked, 2 unusable input or call, 3 unknown.
    """


def _clean_up_on_termination() -> None:
    # A signal that is ignored, as under nohup, stays so.
    names = [name for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [signal.Signals[name] for name in names if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL]

    def handle_with(handler: Any) -> None:
        for number in numbers:
            signal.signal(number, handler)

    def terminate(number: int, _: object) -> None:
        handle_with(lambda *_: None)  # a closing terminal sends its signal twice
        raise _Terminated(number)

    handle_with(terminate)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: handle_with(signal.SIG_DFL))


def main() -> NoReturn:
    # A matrix and a graph are many small objects that live long; by default the collector walks them again and again.
    gc.set_threshold(500_000, 2, 10)
    prepare_streams()
    _clean_up_on_termination()
    try:
        cli.main(prog_name="lnnkb")
    except Exception as error:
        if os.environ.get(_DEBUG):
            sys.excepthook(type(error), error, error.__traceback__)
        fault = f"{type(error).__name__}: {error}"[:300]
        _complain(
            f"internal error ({fault}). This is a fault of lnnkb; please run again with {_DEBUG}=1, and report it."
        )
        sys.exit(INTERNAL_ERROR)
    finally:
        gc.freeze()  # or the interpreter walks them all once more as it ends
