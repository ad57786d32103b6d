"""Giving the parameters of a layer's record their values."""

import ast
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from inspect import Parameter, Signature
from typing import Any

from lnnkb.calls.names import Spelling
from lnnkb.errors import RecordError, UsageError

_WITHOUT_EFFECT = ("device", "dtype", "inplace")
_OTHER_KEYWORDS = {"axis": "dim", "keepdims": "keepdim", "exponent": "other", "split_size": "split_size_or_sections"}
_OTHER_KEYWORDS |= dict.fromkeys(("self", "tensor", "tensors"), "input") | {"sizes": "unflattened_size"}


@cache
def signature(parameters: str) -> Signature:
    try:
        function = ast.parse(f"lambda {parameters}: 0", mode="eval").body
        assert isinstance(function, ast.Lambda)
        listed = function.args
        defaults = [Parameter.empty] * (len(listed.args) - len(listed.defaults))
        defaults += map(ast.literal_eval, listed.defaults)
    except (SyntaxError, ValueError, AssertionError):
        raise RecordError(f"{parameters!r} is not a list of parameters") from None
    named = zip(listed.args, defaults, strict=True)
    rest = ((listed.vararg, Parameter.VAR_POSITIONAL), (listed.kwarg, Parameter.VAR_KEYWORD))
    return Signature(
        [Parameter(arg.arg, Parameter.POSITIONAL_OR_KEYWORD, default=default) for arg, default in named]
        + [Parameter(arg.arg, kind) for arg, kind in rest if arg]
    )


def bind(spelling: Spelling, positional: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter's value, as Python would give it."""
    expected = signature(spelling.layer.parameters)
    names = expected.parameters
    given = {name: value for name, value in keywords.items() if name in names or name not in _WITHOUT_EFFECT}
    try:
        bound = expected.bind(*positional, **given)
    except TypeError as error:
        close = [match for name in given if name not in names for match in get_close_matches(name, names, n=1)]
        hint = f"did you mean {close[0]}?" if close else f"it takes {spelling.call(spelling.layer.parameters)}"
        raise UsageError(f"{spelling.name}: {error}; {hint}") from None
    bound.apply_defaults()
    return dict(bound.arguments)


def bind_accepted(spelling: Spelling | None, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """For a call that PyTorch has run, whatever its version takes beyond the record. The first argument is `input`."""
    parameters = signature(spelling.layer.parameters if spelling else "").parameters
    bound, rest = {"input": args[0] if args else None}, list(args[1:])
    for name, parameter in parameters.items():
        if parameter.kind is Parameter.VAR_POSITIONAL:
            bound[name] = tuple(rest[0] if len(rest) == 1 and isinstance(rest[0], tuple | list) else rest)
        else:
            bound[name] = rest.pop(0) if rest else None if parameter.default is Parameter.empty else parameter.default
    return bound | {name if name in bound else _OTHER_KEYWORDS.get(name, name): kwargs[name] for name in kwargs}


def write_arguments(spelling: Spelling, arguments: Mapping[str, Any]) -> str:
    """The inverse of `bind`: required values by position, and the others by name where they are not the default."""
    return ", ".join(
        repr(arguments[name]) if parameter.default is Parameter.empty else f"{name}={arguments[name]!r}"
        for name, parameter in signature(spelling.layer.parameters).parameters.items()
        if arguments[name] != parameter.default
    )


def needed_arguments(spelling: Spelling) -> list[str]:
    parameters = signature(spelling.layer.parameters).parameters.values()
    return [it.name for it in parameters if it.default is it.empty and it.kind is it.POSITIONAL_OR_KEYWORD]
