"""The plan functions, by the name that records call them."""

from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

PLANS: dict[str, Callable[..., Any]] = {}


def plan(function: _Function) -> _Function:
    """Lets expressions call the function. Its annotations are what their arguments are checked against."""
    if PLANS.setdefault(function.__name__, function) is not function:
        raise ValueError(f"there are two plan functions called {function.__name__}")
    return function
