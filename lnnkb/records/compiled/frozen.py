"""Frozen dataclasses that cost nothing to define.

`dataclass(frozen=True)` compiles six methods for each class, which for the records takes a sixth of a whole check.
These classes share theirs.
"""

from dataclasses import FrozenInstanceError, dataclass
from typing import Any, NoReturn, TypeVar

from typing_extensions import dataclass_transform

_Class = TypeVar("_Class", bound=type)


def _init(self: Any, *ordered: Any, **named: Any) -> None:
    names = self.__dataclass_fields__
    values = dict(zip(names, ordered, strict=False), **named)
    if values.keys() != names.keys() or len(ordered) + len(named) != len(names):
        raise TypeError(f"{type(self).__name__} takes each of {', '.join(names)} once")
    vars(self).update({name: values[name] for name in names})


def _values(self: Any) -> tuple[Any, ...]:
    return tuple(getattr(self, name) for name in self.__dataclass_fields__)


def _refuse(self: Any, name: str, *_: Any) -> NoReturn:
    raise FrozenInstanceError(f"cannot change the field {name!r}")


_METHODS = {
    "__init__": _init,
    "__eq__": lambda self, other: _values(self) == _values(other) if type(other) is type(self) else NotImplemented,
    "__hash__": lambda self: hash(_values(self)),
    "__repr__": lambda self: f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in vars(self).items())})",
    "__setattr__": _refuse,
    "__delattr__": _refuse,
}


@dataclass_transform(frozen_default=True)
def frozen(cls: _Class) -> _Class:
    """Its fields have no defaults: the written form holds those."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclass would inspect a signature to make one
    for name, method in _METHODS.items():
        setattr(cls, name, method)
    dataclass(init=False, repr=False, eq=False)(cls)
    return cls
