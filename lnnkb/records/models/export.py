from __future__ import annotations

from typing import Annotated, Literal

from lnnkb.records.models.base import Changing, Expression, Id, Name, Record, Test
from lnnkb.records.part import Derived, Folded, Written
from lnnkb.records.terms import Stage


class LingerScope(Changing):
    """Guards may test the marks listed in `lnnkb.records.terms.CONSTRUCT_MARKS`."""

    linger: str = ""
    """A range of Linger releases such as ">=3.0.9". Empty means every release."""
    lingers: Derived[list[str]] = []


class ExportResult(LingerScope):
    """What Linger writes. The first result that fits applies; where none does, the construct stays in float."""

    becomes: str = ""
    """The exported operator type; by default that of the float node."""
    role: Literal["quantizes", "keeps", "untracks", "removed"] = "quantizes"
    """`quantizes`: it reads and writes integers, and float inputs get a Quant. `keeps`: it passes on what it is given.
    `untracks`: it passes integers on, but Linger takes them for real values and quantizes them again."""
    parameters: list[str] = []
    """The dtypes of its constant inputs, in order. Further constants are left out."""
    raw_operands: bool = False
    """Float operands get no Quant."""
    usual_scales: bool = False
    """Its stand-in scales are what training nearly always gives, so a rule that they break counts as broken."""
    input_bits: int | None = None
    """A Requant to this width comes first."""
    state: Literal["quantized", "dropped", "after-lengths"] = "quantized"
    """What becomes of a recurrent layer's initial state."""
    cell_bits: int | None = None
    """The width to which an LSTM's initial cell state is quantized, if not that of activations."""
    attributes: dict[Name, int | str | None] = {}
    """Written beside the float node's own. `=EXPRESSION` is computed, and null removes one."""
    cases: Folded[list[ExportResult]] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""


class ExportCondition(LingerScope):
    id: Id = ""
    """With the construct's name it makes the rule id."""
    stage: Stage = "export"
    """The stage that breaks."""
    severity: Literal["error", "warning", "note"] = "error"
    """A note says which of several spellings with one float graph to write."""
    holds: Test = "False"
    """Left out, the guard alone decides."""
    once: bool = False
    """Report it for the whole model, not for each node."""
    says: str = ""
    effect: str = ""
    advice: str = ""
    """The smallest change that helps, in PyTorch terms."""
    alternative: str = ""
    """The claim, as a rule id, that the advice leads to; its evidence level is shown with the advice."""
    source: str = ""
    """The file of Linger that it was read from, if not the record's."""
    also_of: Folded[list[str]] = []
    """Other constructs of which it holds, each under a rule id of its own."""
    cases: Folded[list[ExportCondition]] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""

    rule: Derived[str] = ""
    shows: Derived[list[Expression]] = []


class Export(Record):
    """What each Linger release makes of one PyTorch construct. The record `Linger` speaks of every construct."""

    name: Annotated[str, Written(pattern=r"^[A-Za-z][A-Za-z0-9_.]*$")]
    """As PyTorch spells it, such as nn.Conv2d."""
    summary: str
    onnx: list[str] = []
    """The float operators that stand for it, once patterns of several nodes have been recognised."""
    when: Test = ""
    """Tells it from other constructs with the same float operator."""
    operator: Name = "Node"
    """The operator whose inputs and attributes its expressions name."""
    only_in_float: bool = False
    """Finding it in a graph without Linger's nodes shows that the model has not been through Linger."""
    tensor_operation: bool = False
    """Linger meets it as a call on a quantized tensor, and replaces no module. A part of its configuration and
    `disable_submodel` do not reach it."""
    advice: str = ""
    """Given in place of the operator's own where the packer has no path for what Linger writes."""
    alternative: str = ""
    results: list[ExportResult] = []
    conditions: list[ExportCondition] = []
    sources: dict[str, list[str]]
    """Files of Linger, each with the releases for which it was read. Of any other release nothing is known."""
