"""The one-line notation for a tensor, in probes and on the command line: `int8[1, 3, 32, 32] @ 32`."""

import ast
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from typing_extensions import Self

from lnnkb.records.expression.syntax import ExpressionError, parse

_SPEC = re.compile(r"(?:(const|raw) +)?(\w*) *(\[.*?\])?(?: *@ *(.+?))?(?: +~ +(.+?))?(?: += +(.+))?", re.DOTALL)

PROBE_KEYS = (
    "op",
    "op_type",
    "as",
    "times",
    "before",
    "after",
    "options",
    "outputs",
    "dequant",
    "anchor",
    "built_for",
    "damage",
    "carries",
    "workspace",
)
"""Keys of a probe that are not an input, an attribute or a size."""


def probe_operators(probe: Mapping[str, Any], subject: str) -> Iterator[str]:
    """The operators whose examples a probe is built from."""
    yield str(probe.get("op", subject))
    for steps in (probe.get("before"), probe.get("after")):
        for step in steps if isinstance(steps, list) else ():
            yield str(step.get("op") if isinstance(step, dict) else step)


class TensorSpec(NamedTuple):
    """Every part after `dtype` is an expression, or empty."""

    kind: str
    """`const` for a stored tensor, `raw` for a graph input without Quant, empty for an activation."""
    dtype: str
    dims: str
    scale: str
    magnitude: str
    """Random values lie within this distance of zero."""
    values: str

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _SPEC.fullmatch(text.strip()) if len(text) < 1000 else None
        if not match:
            raise ExpressionError(f"{text[:80]!r} is not a tensor such as int8[1, 3, 32, 32]")
        return cls(*(part or "" for part in match.groups()))

    @property
    def dim_expressions(self) -> list[str]:
        dims = parse(self.dims or "[]")
        return [ast.unparse(dim) for dim in dims.elts] if isinstance(dims, ast.List) else []

    @property
    def rank(self) -> int:
        return len(self.dim_expressions)

    def __str__(self) -> str:
        tail = zip(("@", "~", "="), (self.scale, self.magnitude, self.values), strict=True)
        return f"{self.kind} {self.dtype}{self.dims}".strip() + "".join(f" {sign} {it}" for sign, it in tail if it)
