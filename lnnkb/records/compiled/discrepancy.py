from dataclasses import dataclass

from lnnkb.records.compiled.base import Record


@dataclass(frozen=True)
class Discrepancy:
    file: str
    documented: str
    actual: str
    rules: list[str]
    basis: str


@dataclass(frozen=True)
class Discrepancies(Record):
    tool: str
    release: str
    discrepancies: list[Discrepancy]
