from dataclasses import dataclass
from typing import Any

from lnnkb.records.compiled.base import Record


@dataclass(frozen=True)
class Use:
    arguments: str
    call: str
    input: list[int]


@dataclass(frozen=True)
class DesignLimit:
    of: str
    rule: str
    says: str
    otherwise: bool


@dataclass(frozen=True)
class Replacement:
    call: str
    keeps: bool


@dataclass(frozen=True)
class Layer:
    names: list[str]
    parameters: str
    operand: str
    function: str | None
    constants: dict[str, Any]
    same_as: str
    marks: dict[str, str]
    keywords: list[str] | None
    input: list[int | str]
    uses: list[Use]
    limits: list[DesignLimit]
    instead: list[Replacement]


@dataclass(frozen=True)
class Family(Record):
    family: str
    title: str
    layers: list[Layer]
