"""The answer. Its JSON form is a stable contract: fields may be added, never removed."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from lnnkb.records.terms import STAGES, Level, PathKind, Stage

FORMAT_VERSION = 1

Verdict = Literal["supported", "blocked", "unknown", "error"]
Outcome = Literal["pass", "fail", "unknown"]
Severity = Literal["error", "warning", "note"]


@dataclass(slots=True)
class Finding:
    rule: str
    severity: Severity
    """An error fails its stage, a warning leaves it unknown, a note does neither."""
    stage: Stage
    node: str | None
    """The user's own node; None for the whole graph."""
    op_type: str | None
    message: str
    advice: str
    evidence: Level
    affects: list[str] = field(default_factory=list)
    """Nodes on which the toolchain would trip because of this."""
    observed: dict[str, str] = field(default_factory=dict)
    limit: str = ""
    """The rule's own sentence."""
    violated: bool = True
    """False when the rule could not be decided."""
    evidence_note: str = ""
    later: str = ""
    """Set when a later release lifts the rule."""
    docs: list[str] = field(default_factory=list)
    repair: str = ""
    """The repair that `lnnkb fix` would try first; whether it fits the node shows only then."""
    repair_grade: str = ""
    source: str = ""
    """For a PyTorch module, the user's file and line."""
    accepted: str = ""
    """The project file's reason for accepting it. It then no longer counts towards the exit status."""
    module: str = ""
    """The path of the node's PyTorch module, where the file tells it."""
    behind: str = ""
    """For a node without one, the nearest module before it."""
    advice_evidence: Level | None = None
    """How well the path that the advice leads to is known."""
    adaptation: str = ""
    """The adaptation that `lnnkb.torch.adapt` would make for it."""
    adaptation_grade: str = ""


@dataclass(slots=True)
class NodeResult:
    name: str
    op_type: str
    verdict: Verdict
    path: PathKind | None
    claim: str | None
    evidence: Level = "none"
    construct: str | None = None
    """In a float model, the PyTorch construct that the node is taken for."""
    exported_as: str | None = None
    """In a float model, the operator that Linger would write for it."""


@dataclass(slots=True)
class Buffer:
    name: str
    kind: str
    bytes: int
    node: str | None


@dataclass(slots=True)
class MemoryUse:
    share_mem_bytes: int
    psram_bytes: int
    share_mem_capacity: int
    psram_capacity: int
    share_mem_parts: dict[str, int]
    """Bytes of activations, workspace, dma and parameters."""
    psram_parts: dict[str, int]
    largest: list[Buffer]
    """The largest blocks of the memory that overflows, or else of shared memory."""
    largest_in_psram: list[Buffer] = field(default_factory=list)
    table_bytes: int = 0
    """The PSRAM that the runtime's own tables take on the chip, beside `psram_bytes`."""
    simulator_table_bytes: int = 0
    """The same with the simulator's wider pointers."""
    share_mem_budget: int | None = None


@dataclass(slots=True)
class OpenCondition:
    """A condition that the answer depends on, and the fact that would decide it."""

    rule: str
    stage: Stage
    needs: str
    limit: str


@dataclass(slots=True)
class Masked:
    """What a report leaves out as a mere consequence of a finding. It counts once that finding is accepted."""

    findings: list[Finding] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Report:
    model: str
    platform: str | None
    toolchain: str
    verdict: Verdict
    stages: dict[Stage, Outcome] = field(default_factory=lambda: dict.fromkeys(STAGES, "unknown"))
    nodes: list[NodeResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    memory: MemoryUse | None = None
    through: Stage = "numerics"
    """The last stage that counts."""
    missing: list[str] = field(default_factory=list)
    """Why a stage that nothing fails is still not passed."""
    depends_on: list[OpenCondition] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    """Why the input was unusable."""
    linger: str | None = None
    """For a float model, the Linger release whose export is predicted."""
    packer_options: list[str] = field(default_factory=list)
    """Those that the answer rests on, as words for tpacker."""
    part: str | None = None
    """The part number, if one was given."""
    masked: Masked = field(default_factory=Masked, repr=False, compare=False, kw_only=True)

    @property
    def proven_through(self) -> Stage | None:
        passed = [stage for stage in STAGES if self.stages[stage] == "pass"]
        return passed[-1] if passed else None

    @property
    def simulator_psram_bytes(self) -> int | None:
        """What the simulator may ask for, if the same package is to fit the chip."""
        use = self.memory
        return use.psram_capacity + use.simulator_table_bytes - use.table_bytes if use else None

    def errors(self, stage: Stage | None = None) -> list[Finding]:
        return [it for it in self.findings if it.severity == "error" and stage in (None, it.stage)]

    def to_json(self) -> dict[str, Any]:
        return {**as_json(self), "proven_through": self.proven_through}


def as_json(value: Any) -> Any:
    """Dataclasses as dictionaries, without the deep copies that make `dataclasses.asdict` slow."""
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if is_dataclass(value):
        return {it.name: as_json(getattr(value, it.name)) for it in fields(value) if it.type is not Masked}
    return value


def exit_status(verdicts: list[Verdict]) -> int:
    ranking: tuple[tuple[Verdict, int], ...] = (("error", 2), ("blocked", 1), ("unknown", 3))
    return next((status for verdict, status in ranking if verdict in verdicts), 0)


def grouped(findings: list[Finding]) -> list[list[Finding]]:
    """Repeats of one finding together, in order of first appearance."""
    groups: dict[tuple[object, ...], list[Finding]] = {}
    for finding in findings:
        key = (finding.rule, finding.severity, finding.limit or finding.message, finding.accepted)
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def place(finding: Finding) -> str:
    where = f"node {finding.node} ({finding.op_type})" if finding.node else "whole graph"
    if finding.source:
        return f"{where} at {finding.source}"
    if finding.module:
        return f"module {finding.module} ({finding.op_type})"
    if finding.behind:
        # A name with slashes is the exporter's own, and says no more than the operator.
        return f"{finding.op_type if '/' in str(finding.node) else where} behind module {finding.behind}"
    return where
