from typing import Any, Literal

from pydantic.json_schema import SkipJsonSchema

from lnnkb.records.models.base import (
    Expression,
    Id,
    Name,
    Part,
    Probe,
    RecordFile,
    WrittenFormula,
    WrittenScope,
    WrittenSource,
    derived,
)
from lnnkb.records.terms import Level, PathKind, Stage


class WrittenProbes(Part):
    """A tiny graph just inside a limit and one just outside. Structured conditions derive the ones left out."""

    given: Probe = {}
    """Common to both."""
    accept: Probe | list[Probe] | None = None
    reject: Probe | list[Probe] | None = None
    """Several, where the test has several clauses that can fail."""
    guards: list[Expression] = []
    """Clauses of the test that only keep the others from being asked in vain, and so have no rejecting probe."""
    platforms: list[str] = []
    """Where they can be measured, if not wherever the rule applies."""
    only: Literal["accept", "reject", "neither"] | None = None
    because: str = ""
    """Why a side, or a platform, has no probe."""

    @property
    def accepts(self) -> list[Probe]:
        return _listed(self.accept)

    @property
    def rejects(self) -> list[Probe]:
        return _listed(self.reject)


def _listed(probes: Probe | list[Probe] | None) -> list[Probe]:
    return probes if isinstance(probes, list) else [] if probes is None else [probes]


class WrittenRule(WrittenScope):
    """What conditions, claims and proofs have in common."""

    id: Id = ""
    """With the operator's name it makes the rule id."""
    use: Id | None = None
    """Start from the entry of this id in matrix/rules/; fields given here replace its fields."""
    stage: Stage = "pack"
    """The stage that breaks."""
    graph: Literal["loaded", "marked", "rewritten", "state"] | None = None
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
    probes: WrittenProbes = WrittenProbes()
    sources: list[WrittenSource] = []
    lifted: bool = False
    """In a case: the rule does not hold there."""

    rule: SkipJsonSchema[str] = derived("")
    file: SkipJsonSchema[str] = derived("")
    at: SkipJsonSchema[list[str | int]] = derived([])
    refusals: SkipJsonSchema[dict[str, str]] = derived({})
    evidence: SkipJsonSchema[dict[str, Level]] = derived({})


class WrittenCondition(WrittenRule):
    """Exactly one of `tensor`, `attribute`, `requires` and `holds` says what is tested."""

    where: str = ""
    """The guard in words, such as "without dilation"."""
    before: Id | None = None
    """Judge the graph as it is just before this rewrite."""
    violation: Literal["fails", "unknown"] = "fails"
    """`unknown` marks the edge of what was measured: outside it the stage neither passes nor fails."""
    simulator_only: bool = False
    """The defect may belong to the x86 simulator alone."""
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

    holds: Expression = ""
    shows: list[Expression] | None = None
    """The values that a finding reports. By default, the operands of `holds`."""
    affects: Expression = ""
    """For a condition on the whole graph: the names of the nodes on which the toolchain trips."""
    cases: list["WrittenCondition"] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""

    test: SkipJsonSchema[Expression] = derived("")


class WrittenClaim(WrittenRule):
    """The first claim whose scope and guard fit a node applies to it."""

    path: PathKind | None = None
    pattern: str = ""
    """For fusion-only: the graph pattern in words. `when` tests it."""
    produces: list[str] = []
    """For a decomposition: the operators that it is rewritten into."""
    probe: Probe | None = None
    """A graph that takes this path, and for definition-only fails. By default the example."""
    cases: list["WrittenClaim"] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""


class WrittenProof(WrittenRule):
    """A graph on which a claim runs and computes the right values. A claim is as good as its weakest proof."""

    claim: Id = ""
    probe: Probe = {}
    reaches: Literal["ran", "matched"] = "matched"
    cases: list["WrittenProof"] = []
    """Its history: each case has a scope, and the fields that differ there. The last that applies wins."""


class WrittenOrigin(Part):
    torch: list[str] = []
    onnx: list[str] = []


class WrittenAttribute(Part):
    type: Literal["int", "float", "string", "ints", "floats", "tensor"]
    default: Any = None
    aliases: list[Name] = []
    per_input: str = ""
    """Written once per input, as this prefix and the input's number; read as a list."""
    means: str = ""


class WrittenOutput(Part):
    """By default an output has the first input's dtype, scale and layout, and the shape that `shape` gives."""

    dtype: WrittenFormula | None = None
    scale: WrittenFormula | None = None
    layout: WrittenFormula | None = None
    packer_shape: WrittenFormula | None = None
    """What the packer infers, where that is not the true shape."""


class WrittenStorage(Part):
    """How much memory a constant input takes once the packer has arranged it."""

    bytes: WrittenFormula
    stored_bytes: WrittenFormula | None = None
    """In the package, where that is less than what a DMA buffer reserves."""


class WrittenMemory(Part):
    workspace: WrittenFormula | None = None
    workspace_in: WrittenFormula | None = None
    """The memory that holds the workspace; shared memory by default."""
    prefetched: bool = False
    """Its constants pass through a DMA buffer."""
    aliases_input: bool = False
    storage: dict[Name, WrittenStorage] = {}


class WrittenExampleVariant(WrittenScope):
    probe: Probe


class WrittenExample(Part):
    """A small node that the probes change."""

    sizes: dict[Name, int] = {}
    inputs: dict[Name, str | list[str]] = {}
    attributes: dict[Name, Any] = {}
    outputs: Expression | int | None = None
    per_platform: dict[str, dict[Name, str]] = {}
    """Inputs that differ on a platform, and `options` that the operator needs there."""
    variants: list[WrittenExampleVariant] = []
    """Changes to its sizes, inputs and attributes, for releases that refuse it as it stands."""


class WrittenOperator(RecordFile):
    """One operator: its names, how to infer it, its claims and their conditions."""

    operator: Name
    summary: str
    names: list[str] = []
    """Other operator types under which it occurs in a file."""
    origin: WrittenOrigin = WrittenOrigin()
    quantized: bool = False
    """Linger writes a `platform` attribute on it."""
    quantized_as: list[str] = []
    """For a float operator that Linger always replaces: the operators that `query` answers for."""
    inputs: list[str] = ["x"]
    """`name?` is optional; `name*` is a list of all that remain."""
    outputs: dict[Name, WrittenOutput] = {"y": WrittenOutput()}
    """The last entry also describes any further outputs."""
    attributes: dict[Name, Literal["int", "float", "string", "ints", "floats", "tensor"] | WrittenAttribute] = {}
    shape: Name = "unknown"
    """The function in lnnkb.graph.shapes that gives the true output shapes."""
    value: Name | None = None
    """The function in lnnkb.graph.folding that computes it on constants."""
    folds: WrittenFormula = False
    """Whether the packer replaces it by a constant."""
    let: dict[Name, WrittenFormula] = {}
    """Named parts of expressions."""
    plans: dict[Name, WrittenFormula] = {}
    """Calls of the functions in lnnkb.engine.kernels. Each field of a result becomes a name, as if by `let`."""
    memory: WrittenMemory = WrittenMemory()
    example: WrittenExample = WrittenExample()
    claims: list[WrittenClaim] = []
    conditions: list[WrittenCondition] = []
    sources: list[WrittenSource] = []
    """The releases against which the whole record was read."""
    proofs: SkipJsonSchema[list[WrittenProof]] = derived([])


class RuntimeRecord(RecordFile):
    """What the simulator showed of an operator: its `run` and `numerics` conditions, and the graphs that work."""

    operator: Name
    let: dict[Name, WrittenFormula] = {}
    plans: dict[Name, WrittenFormula] = {}
    conditions: list[WrittenCondition] = []
    proofs: list[WrittenProof] = []


class SharedRules(RecordFile):
    """Conditions, claims and attributes that many operators refer to."""

    conditions: list[WrittenCondition] = []
    claims: list[WrittenClaim] = []
    attributes: dict[Name, WrittenAttribute] = {}
    """Known on every operator."""
