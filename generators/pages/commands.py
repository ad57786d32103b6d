"""The command reference, from the commands themselves."""

import inspect
from collections.abc import Iterator

import click

from generators.catalog import Catalog
from generators.markup import blocks, code, codes, fenced, heading, link, page, table, text
from lnnkb.inspection import cli


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    commands = list(_leaves(click.Context(cli, info_name="lnnkb")))
    rows = (
        (link(code(_name(it)), f"reference/commands.md#{_anchor(it)}"), text(it.command.get_short_help_str(200)))
        for it in commands
    )
    yield page(
        "reference/commands.md",
        heading(1, "Commands"),
        _help(cli),
        table(("Command", "What it does"), rows),
        *map(_command, commands),
    )


def _leaves(context: click.Context) -> Iterator[click.Context]:
    group = context.command
    if not isinstance(group, click.Group):
        yield context
        return
    for name in group.list_commands(context):
        if (command := group.get_command(context, name)) and not command.hidden:
            yield from _leaves(click.Context(command, context, name))


def _name(context: click.Context) -> str:
    return context.command_path.removeprefix("lnnkb ")


def _anchor(context: click.Context) -> str:
    return _name(context).replace(" ", "-")


def _help(command: click.Command) -> str:
    paragraphs = inspect.cleandoc(command.help or "").split("\n\n")
    return blocks(*(fenced(it[1:]) if it.startswith("\b") else text(it) for it in paragraphs))


def _command(context: click.Context) -> str:
    command = context.command
    records = (it.get_help_record(context) for it in command.params if isinstance(it, click.Option))
    rows = ((codes(record[0].split(", ")), text(record[1])) for record in records if record)
    return blocks(
        heading(2, _name(context), _anchor(context)),
        fenced(" ".join((context.command_path, *command.collect_usage_pieces(context)))),
        _help(command),
        table(("Option", "Meaning"), rows),
    )
