"""Options that several commands share."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from lnnkb.engine.linger_config import LingerConfig
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.queries.written import split_numbers
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import STAGES

F = TypeVar("F", bound=Callable[..., Any])

# Flags, metavar and help. The last flag, without its dashes, is the option's name.
_PACKER_OPTIONS = (
    (("-c", "--dynamic_shape"), "NAME=MIN:MAX:FACTOR,...", "Ranges of symbolic dimensions."),
    (("--threshold1",), "BYTES", "Convolution weights above this are split."),
    (("--threshold2",), "BYTES", "Convolution outputs above this are split."),
    (("--threshold3",), "BYTES", "Linear weights above this are split."),
    (("--threshold4",), "BYTES", "Tensors above this go to PSRAM."),
    (("--dma_prefetch",), "BOOL", "Whether weights are prefetched into shared memory."),
    (("-m", "--memory"), "NAME:MEMORY,...", "Where a tensor, or `params`, is placed."),
    (("-r", "--ramsize"), "BYTES", "Shared memory that the model may use."),
    (("--psramsize",), "BYTES", "PSRAM that the model may use."),
    (("-s", "--strategy"), "Remove_QuantDequant", "Keep Quant and Dequant at the graph's edges."),
    (("--inputs",), "NAME,...", "Cut the graph at these tensors."),
    (("--outputs",), "NAME,...", "End the graph at these tensors."),
    (("--isstream",), "split_h|split_w", "Convert for streaming."),
    (("--config_file",), "FILE", "Read options from tpacker's JSON file."),
)


def _complete_platform(ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
    return [name for name in Matrix(ctx.params.get("matrix_folder")).platforms if name.startswith(start.lower())]


def _one_platform(ctx: click.Context, _: click.Parameter, names: tuple[str, ...]) -> str | None:
    if len({name.strip().lower() for name in names}) > 1 and not ctx.resilient_parsing:
        raise UsageError(f"{ctx.info_name} takes one platform, not {' and '.join(names)}; `check` compares several")
    return names[-1] if names else None


matrix_option = click.option(
    "--matrix",
    "matrix_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Your own records: a whole matrix, or an overlay on the bundled one.",
)
platform_option = click.option(
    "-p",
    "--platform",
    multiple=True,
    callback=_one_platform,
    help="The chip, in any case.",
    shell_complete=_complete_platform,
)
_platforms_option = click.option(
    "-p",
    "--platform",
    "platforms",
    multiple=True,
    help="The chip, in any case. Give several, or `all`, to compare them.",
    shell_complete=_complete_platform,
)
toolchain_option = click.option(
    "--toolchain", metavar="RELEASE", help="Thinker's release. By default the installed one, else the newest measured."
)
python_option = click.option(
    "--python", type=click.Path(path_type=Path), help="The Python that has the packer; also LNNKB_PACKER_PYTHON."
)
simulator_option = click.option(
    "--simulator",
    "simulators",
    multiple=True,
    metavar="PLATFORM=DIR",
    help="The folder of the x86 simulator that you built; also LNNKB_SIMULATORS.",
)


def format_option(formats: Sequence[str]) -> Callable[[F], F]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choice, default=formats[0], show_default=True)


def with_settings(command: Callable[..., None], *, several_platforms: bool = False) -> Callable[..., None]:
    """Give a command the options of `check`, as its argument `settings`; several platforms come as `platforms`."""

    @functools.wraps(command)
    def run(**values: Any) -> None:
        packer = {name: values.pop(name) for flags, _, _ in _PACKER_OPTIONS if (name := flags[-1][2:])}
        shapes = dict(map(_input_shape, values.pop("input_shapes")))
        stated = [values.pop(name, None) for name in ("platform", "toolchain", "linger")]
        matrix, options = Matrix(values.pop("matrix_folder")), PackerOptions.from_values(packer)
        config = LingerConfig.read(values.pop("linger_config"), values.pop("disabled_modules"))
        through = values.pop("through")
        settings = Settings(matrix, stated[0], stated[1], stated[2], shapes, through, options, linger_config=config)
        command(settings=settings, **values)

    options = [
        _platforms_option if several_platforms else platform_option,
        toolchain_option,
        click.option("--linger", metavar="RELEASE", help="Linger's release, for a float model."),
        click.option(
            "--linger-config",
            type=click.Path(),
            metavar="FILE",
            help="The YAML file for linger.init, for a float model.",
        ),
        click.option(
            "--disable-submodel", "disabled_modules", multiple=True, metavar="MODULE", help="As linger.init takes it."
        ),
        click.option("--input-shape", "input_shapes", multiple=True, metavar="NAME=1,3,32,32", help="An input's size."),
        click.option("--through", type=click.Choice(STAGES, case_sensitive=False), help="The last stage that counts."),
        matrix_option,
        *(click.option(*flags, metavar=metavar, help=f"tpacker: {text}") for flags, metavar, text in _PACKER_OPTIONS),
    ]
    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(options), run)


def _input_shape(text: str) -> tuple[str, tuple[int, ...]]:
    name, _, sizes = text.rpartition("=")
    items = split_numbers(sizes)
    if not name or not items or not all(item.isdecimal() and len(item) < 12 and int(item) for item in items):
        raise UsageError(f"--input-shape {text}: write NAME=1,3,32,32 with positive whole numbers")
    return name.strip(), tuple(map(int, items))
