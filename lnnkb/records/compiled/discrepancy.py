from lnnkb.records.compiled.base import Record
from lnnkb.records.compiled.frozen import frozen


@frozen
class Discrepancy:
    file: str
    documented: str
    actual: str
    rules: list[str]
    basis: str


@frozen
class Discrepancies(Record):
    tool: str
    release: str
    discrepancies: list[Discrepancy]
