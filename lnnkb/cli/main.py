"""The entry point: finds the command, and turns every expected failure into one line and an exit status."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from lnnkb.cli.output import prepare_streams
from lnnkb.errors import LnnkbError
from lnnkb.render.escape import plain
from lnnkb.version import __version__

UNUSABLE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"lnnkb.cli.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has all it wants; keep Python from complaining again as it flushes.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)
        except (LnnkbError, OSError) as error:
            click.echo(f"lnnkb: {plain(str(error))}", err=True)
            ctx.exit(UNUSABLE)
        except KeyboardInterrupt:
            click.echo("lnnkb: interrupted", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="lnnkb")
def cli() -> None:
    """Will this model work on a LISTENAI chip? Says what will happen, why, how we know, and what to do.

    Exit status: 0 supported, 1 blocked, 2 unusable input or call, 3 unknown.
    """


def main() -> NoReturn:
    # A matrix and a graph are many small objects that live long; by default the collector walks them again and again.
    gc.set_threshold(500_000, 2, 10)
    prepare_streams()
    cli.main(prog_name="lnnkb")
