"""One version of a model under repair, with what the engine finds wrong with it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from lnnkb.costs.timing import PLACES, Place, schedule
from lnnkb.engine.inference import infer
from lnnkb.engine.judge import Violation
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.pipeline import analyse
from lnnkb.engine.sightings import reported_failures
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph, Node
from lnnkb.records.models.operator import Claim

if TYPE_CHECKING:
    from lnnkb.records.models.repair import Repair

Key = tuple[str, Node | None]
"""A rule and the user's node, which identify a fault from one draft to the next."""


@dataclass(frozen=True, eq=False)
class Fault:
    violation: Violation
    node: Node | None
    """In the draft's graph; the violation's own node may be one that the packer would make of it."""

    @property
    def rule(self) -> str:
        return self.violation.rule.rule

    @property
    def key(self) -> Key:
        return self.rule, self.node and self.node.root

    @property
    def certain(self) -> bool:
        """False at the edge of what was measured, where the model may well work as it is."""
        return getattr(self.violation.rule, "violation", "") != "unknown"


@dataclass(frozen=True)
class RepairStep:
    repair: Repair
    keys: tuple[Key, ...]
    time_before: dict[Place, float] = field(default_factory=dict, compare=False)
    """Of the draft that it was applied to."""


class Draft:
    """Never edited: a repair works on `editable()` and makes a new draft of it."""

    def __init__(self, graph: Graph, target: Target, steps: tuple[RepairStep, ...] = ()) -> None:
        self.graph, self.target, self.steps = graph, target, steps
        analysis = self.analysis = analyse(graph, target)
        found = [Fault(it, it.node and analysis.as_loaded[it.node]) for it in analysis.judge.violations]
        pathless = {it.node for it in found if it.node and isinstance(it.violation.rule, Claim)}
        self.faults = [it for it in found if it.node not in pathless or isinstance(it.violation.rule, Claim)]
        self.known: set[Key] = {it.key for it in found}
        """Also what could not be decided: when such a rule later fails, a repair has only brought it to light."""
        self.known |= {(it.rule, it.node and it.node.root) for it in analysis.judge.undecided}
        self._inferred = False

    @property
    def options(self) -> PackerOptions:
        return self.target.given_options

    @cached_property
    def reported(self) -> set[str]:
        """The failures on a chip whose pattern it holds."""
        return reported_failures(self.analysis)

    @cached_property
    def milliseconds(self) -> dict[Place, float]:
        """The estimated time of the layers that can run. Empty on a platform without a cycle model."""
        found = schedule(self.analysis)
        return {place: found.milliseconds(place) for place in PLACES} if found else {}

    def with_options(self, options: PackerOptions, *steps: RepairStep) -> Draft:
        target = Target(self.target.matrix, self.target.platform.platform, self.target.release.version, options)
        return Draft(copy_of(self.graph)[0], target, (*self.steps, *steps))

    def editable(self) -> tuple[Graph, dict[Node, Node]]:
        """A copy with true shapes, whatever the packer infers; and its node for each of the draft's."""
        if not self._inferred:
            self._inferred = True
            for node in self.graph.nodes:
                infer_truly(node, self.target)
        return copy_of(self.graph)


def infer_truly(node: Node, target: Target) -> None:
    infer(node, target)
    for tensor in node.outputs:
        tensor.shape, tensor.constant = tensor.true_shape, False


def copy_of(graph: Graph) -> tuple[Graph, dict[Node, Node]]:
    copy = graph.copy()
    twins = dict(zip(graph.nodes, copy.nodes, strict=True))
    for node in copy.nodes:
        node.origin = node.root
        for tensor in node.outputs:
            tensor.constant = False  # or the node would count as folded away
    return copy, twins
