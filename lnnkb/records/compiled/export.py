from typing import Literal

from lnnkb.records.compiled.base import Record, Scope
from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.terms import Stage


@frozen
class LingerScope(Scope):
    linger: str
    lingers: list[str]


@frozen
class ExportResult(LingerScope):
    becomes: str
    role: Literal["quantizes", "keeps", "untracks", "removed"]
    parameters: list[str]
    raw_operands: bool
    input_bits: int | None
    state: Literal["quantized", "dropped", "after-lengths"]
    cell_bits: int | None
    attributes: dict[str, int | str | None]


@frozen
class ExportCondition(LingerScope):
    id: str
    rule: str
    stage: Stage
    severity: Literal["error", "warning", "note"]
    holds: str
    shows: list[str]
    once: bool
    says: str
    effect: str
    advice: str
    alternative: str
    source: str


@frozen
class Export(Record):
    name: str
    summary: str
    onnx: list[str]
    when: str
    operator: str
    only_in_float: bool
    tensor_operation: bool
    advice: str
    alternative: str
    results: list[ExportResult]
    conditions: list[ExportCondition]
    sources: dict[str, list[str]]
