from __future__ import annotations

from typing import Annotated, Any, Literal

from lnnkb.records.models.base import (
    Case,
    Changing,
    Expression,
    Formula,
    Id,
    Name,
    Probe,
    Record,
    Scope,
    Source,
    Test,
)
from lnnkb.records.part import UNFILLED, Derived, Filled, Folded, Part, Written
from lnnkb.records.terms import Level, PathKind, Stage

AttributeType = Literal["int", "float", "string", "ints", "floats", "tensor"]


def _listed(probes: Probe | list[Probe] | None) -> list[Probe]:
    return probes if isinstance(probes, list) else [] if probes is None else [probes]


_ProbeList = Annotated[list[Probe], Written(Probe | list[Probe] | None, read=_listed)]


class Probes(Part):
    """A tiny graph just inside a limit and one just outside. Structured conditions derive the ones left out."""

    given: Folded[Probe] = {}
    """Common to both."""
    accepts: Annotated[_ProbeList, Written(key="accept")] = []
    rejects: Annotated[_ProbeList, Written(key="reject")] = []
    """Several, where the test has several clauses that can fail."""
    guards: list[Expression] = []
    """Clauses of the test that only keep the others from being asked in vain, and so have no rejecting probe."""
    platforms: list[str] = []
    """Where they can be measured, if not wherever the rule applies."""
    only: Literal["accept", "reject", "neither"] | None = None
    because: str = ""
    """Why a side, or a platform, has no probe."""

    @property
    def accept(self) -> Probe | None:
        """The one that reports and pages show."""
        return self.accepts[0] if self.accepts else None

    @property
    def reject(self) -> Probe | None:
        return self.rejects[0] if self.rejects else None


class Rule(Changing):
    """What conditions, claims and proofs have in common.

    Compiling turns a rule with cases into several forms, whose scopes and guards do not overlap.
    """

    id: Id = ""
    """With the operator's name it makes the rule id."""
    use: Id | None = None
    """Start from the entry of this id in matrix/rules/; fields given here replace its fields."""
    stage: Stage = "pack"
    """The stage that breaks."""
    graph: Filled[Literal["loaded", "marked", "rewritten", "state"]] = UNFILLED
    """Which graph is judged: by default the loaded one for `pack`, and the rewritten one for later stages.
    `marked` is the loaded one once the rewrites have left their marks on it. With `state`, a rule of
    Graph is judged once for each pair of --state."""
    says: str = ""
    """One sentence for both the diagnostic and the page. `{limits.NAME}` is filled in."""
    effect: str = ""
    """What happens otherwise."""
    advice: str = ""
    """The smallest change that helps, in PyTorch terms."""
    alternative: str = ""
    """The claim, as a rule id, that the advice leads to; its evidence level is shown with the advice."""
    refusal: str = ""
    """A regular expression for the toolchain's reason. A rejecting probe that fails otherwise does not count.
    `{messages.NAME}` stands for each release's own wording."""
    probes: Probes = Probes()
    sources: list[Source] = []

    rule: Derived[str] = ""
    """The operator and the id."""
    file: Derived[str] = ""
    refusals: Derived[dict[str, str]] = {}
    """By release, where the releases word it differently. `refusal` then fits any of them."""
    evidence: Derived[dict[str, Level]] = {}
    """By `RELEASE/PLATFORM`."""

    def is_probed_on(self, release: str, platform: str) -> bool:
        probes = self.probes
        in_scope = release in self.releases and platform in self.platforms
        return in_scope and bool(probes.accepts or probes.rejects) and platform in (probes.platforms or self.platforms)


class Condition(Rule):
    """Exactly one of `tensor`, `attribute`, `requires` and `holds` says what is tested."""

    where: str = ""
    """The guard in words, such as "without dilation"."""
    before: Id | None = None
    """Judge the graph as it is just before this rewrite."""
    violation: Literal["fails", "unknown"] = "fails"
    """`unknown` marks the edge of what was measured: outside it the stage neither passes nor fails."""
    simulator_only: bool = False
    """The defect may belong to the x86 simulator alone."""
    outlasts_a_run: bool = False
    """The file no longer says what was trained, so a simulator that agrees with the file refutes nothing."""
    writes_astray: bool = False
    """For a defect of `numerics`: the kernel also writes past its buffers, so `run` may fail, and is unknown."""
    consequence: bool = False
    """Next to an operator that has no path, a violation is reported under that operator."""

    tensor: Name | None = None
    dtype: list[str] = []
    rank: int | list[int] = []
    layout: Literal["NCHW", "NCWH"] | None = None
    constant: bool | None = None

    attribute: Name | None = None
    required: bool = False
    one_of: list[int | str] = []
    min: int | None = None
    max: int | None = None
    length: int | None = None
    power_of_two: bool = False

    requires: list[Name] = []
    """Attributes that must be written on the node."""

    holds: Test = ""
    shows: Filled[list[Expression]] = UNFILLED
    """The values that a finding reports. By default, the operands of `holds`."""
    affects: Expression = ""
    """For a condition on the whole graph: the names of the nodes on which the toolchain trips."""
    channel_count_after: str = ""
    """Words of `advice`, such as "fewer channels". After them, a finding adds how many input channels would fit."""
    cases: Folded[list[Condition]] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""

    test: Derived[Expression] = ""
    """The expression that must hold, whichever way it was written."""


class Claim(Rule):
    """The first claim whose scope and guard fit a node applies to it."""

    path: Filled[PathKind] = UNFILLED
    pattern: str = ""
    """For fusion-only: the graph pattern in words. `when` tests it."""
    produces: list[str] = []
    """For a decomposition: the operators that it is rewritten into."""
    probe: Probe | None = None
    """A graph that takes this path, and for definition-only fails. By default the example."""
    cases: Folded[list[Claim]] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""


class Proof(Rule):
    """A graph on which a claim runs and computes the right values. A claim is as good as its weakest proof."""

    claim: Id = ""
    probe: Probe = {}
    reaches: Literal["ran", "matched"] = "matched"
    cases: Folded[list[Proof]] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""


class Origin(Part):
    torch: list[str] = []
    onnx: list[str] = []


class Attribute(Part):
    type: AttributeType
    default: Any = None
    aliases: list[Name] = []
    per_input: str = ""
    """Written once per input, as this prefix and the input's number; read as a list."""
    means: str = ""


def _declared(written: AttributeType | Attribute) -> Attribute:
    return Attribute(type=written) if isinstance(written, str) else written


class Output(Part):
    """By default an output has the first input's dtype, scale and layout, and the shape that `shape` gives."""

    dtype: Formula | None = None
    scale: Formula | None = None
    layout: Formula | None = None
    packer_shape: Formula | None = None
    """What the packer infers, where that is not the true shape."""


class Storage(Part):
    """How much memory a constant input takes once the packer has arranged it."""

    bytes: Formula
    stored_bytes: Formula | None = None
    """In the package, where that is less than what a DMA buffer reserves."""


class Memory(Part):
    workspace: Formula | None = None
    workspace_in: Formula | None = None
    """The memory that holds the workspace; shared memory by default."""
    prefetched: bool = False
    """Its constants pass through a DMA buffer."""
    aliases_input: bool = False
    storage: dict[Name, Storage] = {}


class ExampleVariant(Scope):
    probe: Probe


class Example(Part):
    """A small node that the probes change."""

    sizes: dict[Name, int] = {}
    inputs: dict[Name, str | list[str]] = {}
    attributes: dict[Name, Any] = {}
    outputs: Expression | int | None = None
    per_platform: dict[str, dict[Name, str]] = {}
    """Inputs that differ on a platform, and `options` that the operator needs there."""
    variants: list[ExampleVariant] = []
    """Changes to its sizes, inputs and attributes, for releases that refuse it as it stands."""


class Operator(Record):
    """One operator: its names, how to infer it, its claims and their conditions."""

    operator: Name
    summary: str
    names: list[str] = []
    """Other operator types under which it occurs in a file."""
    origin: Origin = Origin()
    quantized: bool = False
    """Linger writes a `platform` attribute on it."""
    quantized_as: list[str] = []
    """For a float operator that Linger always replaces: the operators that `query` answers for."""
    inputs: list[str] = ["x"]
    """`name?` is optional; `name*` is a list of all that remain."""
    outputs: dict[Name, Output] = {"y": Output()}
    """The last entry also describes any further outputs."""
    attributes: dict[Name, Annotated[Attribute, Written(AttributeType | Attribute, read=_declared)]] = {}
    shape: Name = "unknown"
    """The function in lnnkb.graph.shapes that gives the true output shapes."""
    value: Name | None = None
    """The function in lnnkb.graph.folding that computes it on constants."""
    folds: Formula = [Case(value="False")]
    """Whether the packer replaces it by a constant."""
    let: dict[Name, Formula] = {}
    """Named parts of expressions."""
    plans: Folded[dict[Name, Formula]] = {}
    """Calls of the functions in lnnkb.records.kernels. Each field of a result becomes a name, as if by `let`."""
    memory: Memory = Memory()
    example: Example = Example()
    claims: list[Claim] = []
    conditions: list[Condition] = []
    sources: list[Source] = []
    """The releases against which the whole record was read."""
    proofs: Derived[list[Proof]] = []
    """From `runtime/` and the recipes."""
    ranges: Derived[dict[tuple[str, str], tuple[int, ...]]] = {}
    """The largest sizes that were measured, by release and platform."""

    @property
    def rules(self) -> list[Rule]:
        return [*self.claims, *self.conditions, *self.proofs]


class RuntimeRecord(Record):
    """What the simulator showed of an operator: its `run` and `numerics` conditions, and the graphs that work."""

    operator: Name
    let: dict[Name, Formula] = {}
    plans: dict[Name, Formula] = {}
    conditions: list[Condition] = []
    proofs: list[Proof] = []


class Constant(Part):
    """A number, or a list of names, that is the same on every platform and release."""

    value: int | list[str]
    means: str


class SharedRules(Record):
    """Conditions, claims and attributes that many operators refer to."""

    conditions: list[Condition] = []
    claims: list[Claim] = []
    attributes: dict[Name, Attribute] = {}
    """Known on every operator."""
    constants: dict[Name, Constant] = {}
    """Any expression may name one as `constants.NAME`, and any sentence as `{constants.NAME}`."""
