"""From resolved records to the frozen dataclasses of `lnnkb.records.compiled`."""

from dataclasses import fields
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import BaseModel


class Freezer:
    """A part that several records share is frozen once, and stays shared."""

    def __init__(self) -> None:
        self._frozen: dict[int, Any] = {}

    def __call__(self, value: Any) -> Any:
        if value is None or type(value) in (str, int, bool, float):
            return value
        if id(value) not in self._frozen:
            self._frozen[id(value)] = value, self._freeze(value)
        return self._frozen[id(value)][1]

    def _freeze(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self(item) for item in value]
        if isinstance(value, dict):
            return {key: self(item) for key, item in value.items()}
        if isinstance(value, BaseModel):
            compiled, names = _compiled_class(type(value))
            return compiled(**{name: self(getattr(value, name)) for name in names})
        return str(value)


@cache
def _compiled_class(written: type) -> tuple[type, list[str]]:
    module = import_module(written.__module__.replace(".models.", ".compiled."))
    compiled = getattr(module, written.__name__.removeprefix("Written"))
    return compiled, [field.name for field in fields(compiled)]
