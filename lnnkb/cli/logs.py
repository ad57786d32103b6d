"""The options by which `triage` and `gate` take existing logs."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from lnnkb.errors import UsageError
from lnnkb.triage.logs import Log, read_log

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def log_options(command: F) -> F:
    each = "Give it once for all logs, or once for each log."
    for option in (
        click.option(
            "--exit-code", "exit_codes", multiple=True, type=int, metavar="N", help=f"Its exit status. {each}"
        ),
        click.option("--tool", "tools", multiple=True, metavar="NAME", help=f"The program that wrote it. {each}"),
        click.option(
            "--log",
            "log_files",
            multiple=True,
            type=click.Path(readable=False),
            help="A log or memory report; - reads standard input.",
        ),
    ):
        command = option(command)
    return command


def given_logs(files: Sequence[str], tools: Sequence[str], exit_codes: Sequence[int]) -> list[Log]:
    if not files and (tools or exit_codes):
        raise UsageError("--tool and --exit-code describe a log; name it with --log")
    described = zip(files, _each("--tool", tools, files), _each("--exit-code", exit_codes, files), strict=True)
    return [Log(file, read_log(file), tool, exit_code) for file, tool, exit_code in described]


def _each(flag: str, values: Sequence[T], files: Sequence[str]) -> Sequence[T | None]:
    if len(values) not in (0, 1, len(files)):
        raise UsageError(f"give {flag} once, or once for each of the {len(files)} logs")
    return values if len(values) == len(files) else [values[0] if values else None] * len(files)
