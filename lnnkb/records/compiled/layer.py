from typing import Any

from lnnkb.records.compiled.base import Record
from lnnkb.records.compiled.frozen import frozen


@frozen
class Use:
    arguments: str
    call: str
    input: list[int]


@frozen
class DesignLimit:
    of: str
    rule: str
    says: str
    otherwise: bool


@frozen
class Replacement:
    call: str
    keeps: bool
    keeps_if: str


@frozen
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


@frozen
class Family(Record):
    family: str
    title: str
    layers: list[Layer]
