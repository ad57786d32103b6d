"""What every record type is built on. A type is declared once, as a plain class with annotated fields.

`lnnkb.records.written` derives the pydantic model, and so the JSON Schema, from that declaration. The class itself
needs neither pydantic nor a YAML parser, which is what lets `check` start quickly.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, cast, get_type_hints

from typing_extensions import Self, dataclass_transform

_T = TypeVar("_T")

Derived = Annotated[_T, "derived"]
"""Compiling fills the field in. It is absent from the schema, and a file may not set it."""
Folded = Annotated[_T, "folded"]
"""Compiling folds the field into others. The compiled matrix does not keep it."""
Filled = Annotated[_T, "filled"]
"""A file may leave the field out or null, and compiling then fills it in. Its default is `UNFILLED`."""
UNFILLED: Any = None
REQUIRED: Any = object()


class Written(NamedTuple):
    """Within `Annotated`: how a file writes a value, where its type does not say it all."""

    form: Any = None
    """The type in the file, if that is another."""
    read: Callable[[Any], Any] | None = None
    """Turns what the file says into the value. It may raise ValueError."""
    pattern: str = ""
    key: str = ""
    """The key in the file, if that is not the field's name."""


class Field(NamedTuple):
    hint: Any
    default: Any
    owner: type
    """The class that declares it."""
    key: str
    derived: bool
    folded: bool


@dataclass_transform(kw_only_default=True)
class Part:
    """A record, or a part of one. Compiling edits it in place; once it is unpacked it cannot be changed."""

    __slots__ = ("__dict__", "stated")
    stated: set[str]
    """While compiling: the fields that were given a value, and so do not merely have their default."""

    def __init__(self, **values: Any) -> None:
        owners = _owners(type(self))
        complete = {name: values[name] if name in values else _fresh(_default(owners[name], name)) for name in owners}
        if values.keys() - owners.keys() or any(value is REQUIRED for value in complete.values()):
            raise TypeError(f"{type(self).__name__} cannot be made from {', '.join(values) or 'no fields'}")
        vars(self).update(complete)
        object.__setattr__(self, "stated", set(values))

    def check(self) -> None:
        """Raises ValueError if what a file says is not consistent."""

    def replaced(self, **values: Any) -> Self:
        """A shallow copy with these values."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **values)
        if hasattr(self, "stated"):
            object.__setattr__(twin, "stated", {*self.stated, *values})
        return twin

    def __setattr__(self, name: str, value: Any) -> None:
        if not hasattr(self, "stated"):
            raise AttributeError(f"a compiled record cannot be changed; use replaced({name}=...)")
        self.stated.add(name)
        vars(self)[name] = value

    def __getstate__(self) -> dict[str, Any]:
        fields = fields_of(type(self))
        return {name: value for name, value in vars(self).items() if not fields[name].folded}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def once_per_type(function: Callable[[type[Part]], _T]) -> Callable[[type[Part]], _T]:
    """`cache`, whose own signature makes mypy take a record's class for unhashable."""
    return cast("Callable[[type[Part]], _T]", cache(function))


@once_per_type
def fields_of(kind: type[Part]) -> dict[str, Field]:
    """This evaluates the annotations, which only compiling has the time for."""
    hints, fields = get_type_hints(kind, include_extras=True), {}
    for name, owner in _owners(kind).items():
        marks = getattr(hints[name], "__metadata__", ())
        key = next((mark.key for mark in marks if isinstance(mark, Written) and mark.key), name)
        fields[name] = Field(hints[name], _default(owner, name), owner, key, "derived" in marks, "folded" in marks)
    return fields


@once_per_type
def _owners(kind: type[Part]) -> dict[str, type]:
    """In the order of the fields. One that a subclass declares again takes its place there."""
    owners: dict[str, type] = {}
    for owner in reversed(kind.__mro__[: kind.__mro__.index(Part)]):
        own = dict.fromkeys(owner.__annotations__, owner)
        owners = {name: other for name, other in owners.items() if name not in own} | own
    return owners


def _default(owner: type, name: str) -> Any:
    return vars(owner).get(name, REQUIRED)


def _fresh(default: Any) -> Any:
    """Compiling edits values in place, so no two parts may share a default."""
    if isinstance(default, list):
        return [_fresh(item) for item in default]
    if isinstance(default, dict):
        return {key: _fresh(item) for key, item in default.items()}
    if isinstance(default, Part):
        return type(default)(**{name: _fresh(getattr(default, name)) for name in default.stated})
    return default
