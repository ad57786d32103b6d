"""The options of the commands that take the user's models: state, the budget and the project file."""

import functools
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click

from lnnkb.cli.options import with_settings
from lnnkb.costs.measured import parse_measured
from lnnkb.engine.settings import Budget, Settings
from lnnkb.engine.state import parse_states
from lnnkb.errors import UsageError
from lnnkb.project.jobs import Job, Planner
from lnnkb.render.escape import plain
from lnnkb.units import parse_size, parse_time, spell_time

_Command = Callable[..., None]
_COUNT = click.IntRange(0)


class _Quantity(click.ParamType):  # type: ignore[type-arg]  # it is generic only in newer releases
    def __init__(self, name: str, parse: Callable[[str], float]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            return self._parse(str(value))
        except ValueError as error:
            self.fail(f"{value!r}: {error}", param, ctx)


class _Time(_Quantity):
    def spell(self, seconds: float) -> str:
        return spell_time(seconds)


_SIZE = _Quantity("size", parse_size)
_OPTIONS = (
    click.option(
        "--state",
        "states",
        multiple=True,
        metavar="INPUT=OUTPUT",
        help="An output that your code feeds back as an input of the next call.",
    ),
    click.option("--budget", "sample", metavar="SDK", help="Budget: the pools of an SDK's sample, such as arcs-sdk."),
    click.option("--max-macs", "macs", type=_COUNT, metavar="N", help="Budget: multiply-accumulates of one call."),
    click.option("--max-share-mem", "share_mem_bytes", type=_SIZE, help="Budget: shared memory."),
    click.option("--max-psram", "psram_bytes", type=_SIZE, help="Budget: PSRAM, with the runtime's tables."),
    click.option(
        "--max-psram-buffers",
        "psram_buffer_bytes",
        type=_SIZE,
        help="Budget: PSRAM without the parameters, for a package that stays in flash.",
    ),
    click.option("--max-time", "seconds", type=_Time("time", parse_time), help="Budget: one call, such as 10ms."),
    click.option(
        "--measured-time",
        "measured_seconds",
        type=_Time("time", parse_measured),
        help="What a call took on the chip, or the self-test's line. It counts for --max-time instead of the estimate.",
    ),
    click.option(
        "--project",
        "project_file",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="The project file. By default the nearest lnnkb.toml, or pyproject.toml with [tool.lnnkb].",
    ),
    click.option("--no-project", is_flag=True, help="Read no project file."),
)


def with_planner(command: _Command, *, several_platforms: bool = True) -> _Command:
    """Give a command the options of `check`, as its argument `planner`."""

    @functools.wraps(command)
    def run(settings: Settings, project_file: Path | None, no_project: bool, **values: Any) -> None:
        if project_file and no_project:
            raise UsageError("give --project or --no-project, not both")
        settings = replace(settings, budget=Budget(**{part.name: values.pop(part.name) for part in fields(Budget)}))
        if sample := values.pop("sample"):
            settings.budget = settings.budget.within_sample(sample, settings.matrix)
        settings.states = parse_states(values.pop("states"))
        command(planner=Planner(settings, values.pop("platforms", ()), project_file, not no_project), **values)

    with_options = functools.reduce(lambda wrapped, option: option(wrapped), reversed(_OPTIONS), run)
    return with_settings(with_options, several_platforms=several_platforms)


def with_planner_of_one(command: _Command) -> _Command:
    return with_planner(command, several_platforms=False)


def only_job(planner: Planner, model: str) -> Job:
    """For a command that works on one model and platform."""
    job, *others = planner.jobs([model])
    if others and job.project:
        raise UsageError(f"{job.project.path} lists {model} more than once; choose with -p or --toolchain")
    for note in job.notes:
        click.echo(f"lnnkb: {plain(note)}", err=True)
    return job


def with_model_settings(command: _Command) -> _Command:
    """As `with_settings`, for a command on one `model`: its entry in the project file completes them."""

    @functools.wraps(command)
    def run(planner: Planner, **values: Any) -> None:
        command(settings=only_job(planner, str(values["model"])).settings, **values)

    return with_planner_of_one(run)
