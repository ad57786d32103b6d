"""The options of the commands that run the vendor's programs on a model."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from lnnkb.cli.options import python_option, simulator_option
from lnnkb.errors import UsageError

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (
    click.argument("model", type=click.Path(path_type=Path, readable=False)),
    click.option(
        "-o",
        "--out-dir",
        required=True,
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="A new or empty folder, or one that this command wrote before.",
    ),
    click.option(
        "--input",
        "input_files",
        multiple=True,
        metavar="[NAME=]FILE",
        help="A real input, as .npy, .npz or raw bytes. Without one, inputs are random.",
    ),
    python_option,
    simulator_option,
    click.option(
        "--validator-python",
        type=click.Path(path_type=Path),
        help="The Python that has tvalidator and Linger; also LNNKB_VALIDATOR_PYTHON.",
    ),
    click.option(
        "--timeout",
        type=click.IntRange(1, 10**6),
        metavar="SECONDS",
        help="For each program. By default 300, and for the simulator by the model's size.",
    ),
)
_SAMPLE_OPTIONS = (
    click.option(
        "--expect",
        "expected_files",
        multiple=True,
        metavar="[NAME=]FILE",
        help="What Linger's forward pass gave for --input, as .npy, .npz or raw bytes.",
    ),
    click.option(
        "--calls",
        type=click.IntRange(2, 1000),
        metavar="N",
        help="How often a model with state is called on random inputs. By default 20.",
    ),
)
redact_option = click.option("--redact", is_flag=True, help="Replace weights, inputs, names and paths in the bundle.")


def run_options(command: F) -> F:
    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(_OPTIONS), command)


def sample_options(command: F) -> F:
    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(_SAMPLE_OPTIONS), command)


def check_samples(input_files: Sequence[str], expected_files: Sequence[str], calls: int | None) -> None:
    if expected_files and not input_files:
        raise UsageError("--expect needs the inputs that gave those outputs; add --input")
    if calls and input_files:
        raise UsageError("--calls is for random inputs; the files of --input hold their own number of calls")
