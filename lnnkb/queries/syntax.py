"""Reading a PyTorch call as Python's syntax tree. Nothing of it is ever run."""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from inspect import Parameter, Signature
from typing import Any

from lnnkb.errors import RecordError, UsageError
from lnnkb.queries.names import Spelling

LONGEST_CALL = 2000
_ASSIGNMENT = re.compile(r"^[\w.]+\s*=(?!=)\s*")
_QUOTES = str.maketrans("‘’“”−", "''\"\"-")
_WITHOUT_EFFECT = ("device", "dtype", "inplace")


def is_call(question: str) -> bool:
    """Whether the text is more than a name."""
    return bool(re.search(r"[(\[+*/@]|\s-\s", unicodedata.normalize("NFKC", question)))


def parse_call(text: str) -> ast.expr:
    """Also as pasted from a module: with `self.conv = ` before it, or with a comment or a comma behind."""
    if len(text) > LONGEST_CALL:
        raise UsageError(f"a call may have {LONGEST_CALL} characters at most")
    source = _ASSIGNMENT.sub("", unicodedata.normalize("NFKC", text).translate(_QUOTES).strip())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = getattr(error, "msg", "it is nested too deeply")
        raise UsageError(f"{text!r} is not a call such as 'nn.Conv2d(16, 32, 3)': {reason}") from None
    return tree.elts[0] if isinstance(tree, ast.Tuple) and len(tree.elts) == 1 else tree


def dotted(node: ast.expr) -> str:
    """`torch.nn.ReLU`, if the node is just such a name."""
    if isinstance(node, ast.Attribute):
        return (owner := dotted(node.value)) and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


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


def write_arguments(spelling: Spelling, arguments: Mapping[str, Any]) -> str:
    """The inverse of `bind`: required values by position, and the others by name where they are not the default."""
    return ", ".join(
        repr(arguments[name]) if parameter.default is Parameter.empty else f"{name}={arguments[name]!r}"
        for name, parameter in signature(spelling.layer.parameters).parameters.items()
        if arguments[name] != parameter.default
    )


def needs_arguments(spelling: Spelling) -> bool:
    parameters = signature(spelling.layer.parameters).parameters.values()
    return any(it.default is Parameter.empty and it.kind is Parameter.POSITIONAL_OR_KEYWORD for it in parameters)
