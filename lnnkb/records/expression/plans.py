"""The plan functions as expressions see them: what each takes, and what it gives."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple, get_origin, get_type_hints

from lnnkb.records.expression.vocabulary import Type
from lnnkb.records.kernels import PLANS

__all__ = ["PLANS", "PlanSignature", "called_plan", "signature"]

_TYPES: dict[object, Type] = {
    **dict.fromkeys((int, float), "number"),
    **dict.fromkeys((str, Literal), "text"),
    **dict.fromkeys((tuple, Sequence), "list"),
    bool: "bool",
}


class PlanSignature(NamedTuple):
    parameters: Mapping[str, Type]
    required: tuple[str, ...]
    result: Type
    fields: Mapping[str, Type]
    """Empty unless the result is a plan."""


@cache
def signature(function: Callable[..., Any]) -> PlanSignature:
    hints = get_type_hints(function)
    result = hints.pop("return")
    fields = _types(get_type_hints(result)) if hasattr(result, "_fields") else {}
    parameters = inspect.signature(function).parameters.values()
    required = tuple(parameter.name for parameter in parameters if parameter.default is parameter.empty)
    return PlanSignature(_types(hints), required, "plan" if fields else _type(result), fields)


def called_plan(node: ast.expr) -> PlanSignature | None:
    """The signature of the plan function, if the node is a call of one."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in PLANS:
        return signature(PLANS[node.func.id])
    return None


def _types(hints: Mapping[str, object]) -> dict[str, Type]:
    return {name: _type(hint) for name, hint in hints.items()}


def _type(hint: object) -> Type:
    return _TYPES.get(get_origin(hint) or hint, "any")
