"""A family's PyTorch code at one size."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from lnnkb.errors import RecordError
from lnnkb.records.arithmetic import ceil_div

if TYPE_CHECKING:
    from lnnkb.records.models.architecture import Architecture


@dataclass(frozen=True)
class Task:
    """What the network takes and tells apart."""

    shape: tuple[int, ...]
    classes: int
    """0 for a family without classes."""


def code_for(family: Architecture, task: Task, width: int, depth: int) -> str:
    sizes = dict(zip(family.axes, task.shape, strict=True))
    try:
        return _template(family.code).render(sizes, classes=task.classes, width=width, depth=depth, halved=_halved)
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise RecordError(f"its template fails: {error}") from None


@cache
def _template(text: str) -> Template:
    return SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True).from_string(text)


def _halved(size: int, times: int) -> int:
    """A side of a map after that many padded convolutions of stride 2."""
    return ceil_div(size, 1 << times)
