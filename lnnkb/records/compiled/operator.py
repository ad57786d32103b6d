from typing import Any, Literal

from lnnkb.records.compiled.base import Formula, Probe, Record, Scope, Source
from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.terms import Level, PathKind, Stage


@frozen
class Probes:
    accepts: list[Probe]
    rejects: list[Probe]
    guards: list[str]
    platforms: list[str]
    only: Literal["accept", "reject", "neither"] | None
    because: str

    @property
    def accept(self) -> Probe | None:
        """The one that reports and pages show."""
        return self.accepts[0] if self.accepts else None

    @property
    def reject(self) -> Probe | None:
        return self.rejects[0] if self.rejects else None


@frozen
class Rule(Scope):
    """One form of a rule. A rule with cases has several, whose scopes and guards do not overlap."""

    id: str
    rule: str
    """The operator and the id."""
    use: str | None
    """The entry of rules/ that it starts from."""
    file: str
    at: list[str | int]
    stage: Stage
    graph: Literal["loaded", "marked", "rewritten", "state"]
    says: str
    effect: str
    advice: str
    alternative: str
    refusal: str
    """Fits the toolchain's reason on any of the rule's releases."""
    refusals: dict[str, str]
    """By release, where the releases word it differently."""
    probes: Probes
    sources: list[Source]
    evidence: dict[str, Level]
    """By `RELEASE/PLATFORM`."""

    def is_probed_on(self, release: str, platform: str) -> bool:
        probes = self.probes
        in_scope = release in self.releases and platform in self.platforms
        return in_scope and bool(probes.accepts or probes.rejects) and platform in (probes.platforms or self.platforms)


@frozen
class Condition(Rule):
    test: str
    """The expression that must hold, whichever way it was written."""
    where: str
    before: str | None
    violation: Literal["fails", "unknown"]
    simulator_only: bool
    consequence: bool
    tensor: str | None
    dtype: list[str]
    rank: int | list[int]
    layout: str | None
    constant: bool | None
    attribute: str | None
    required: bool
    one_of: list[int | str]
    min: int | None
    max: int | None
    length: int | None
    power_of_two: bool
    requires: list[str]
    holds: str
    shows: list[str]
    affects: str


@frozen
class Claim(Rule):
    path: PathKind
    pattern: str
    produces: list[str]
    probe: Probe | None


@frozen
class Proof(Rule):
    claim: str
    probe: Probe
    reaches: Literal["ran", "matched"]


@frozen
class Origin:
    torch: list[str]
    onnx: list[str]


@frozen
class Attribute:
    type: Literal["int", "float", "string", "ints", "floats", "tensor"]
    default: Any
    aliases: list[str]
    per_input: str
    means: str


@frozen
class Output:
    dtype: Formula | None
    scale: Formula | None
    layout: Formula | None
    packer_shape: Formula | None


@frozen
class Storage:
    bytes: Formula
    stored_bytes: Formula | None


@frozen
class Memory:
    workspace: Formula | None
    workspace_in: Formula | None
    prefetched: bool
    aliases_input: bool
    storage: dict[str, Storage]


@frozen
class ExampleVariant(Scope):
    probe: Probe


@frozen
class Example:
    sizes: dict[str, int]
    inputs: dict[str, str | list[str]]
    attributes: dict[str, Any]
    outputs: str | int | None
    per_platform: dict[str, dict[str, str]]
    variants: list[ExampleVariant]


@frozen
class Operator(Record):
    """With what `rules/`, `runtime/` and the recipes add to it."""

    operator: str
    summary: str
    names: list[str]
    origin: Origin
    quantized: bool
    quantized_as: list[str]
    inputs: list[str]
    outputs: dict[str, Output]
    attributes: dict[str, Attribute]
    shape: str
    value: str | None
    folds: Formula
    let: dict[str, Formula]
    memory: Memory
    example: Example
    claims: list[Claim]
    conditions: list[Condition]
    proofs: list[Proof]
    sources: list[Source]

    @property
    def rules(self) -> list[Rule]:
        return [*self.claims, *self.conditions, *self.proofs]
