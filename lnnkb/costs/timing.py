"""The time of one call, estimated node by node from the platform's cycle model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from lnnkb.costs.cycles import COUNTS
from lnnkb.costs.profile import TimeEstimate
from lnnkb.engine.alike import operator_facts
from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.options import PSRAM, SHARE_MEM
from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.places import short_name
from lnnkb.engine.settings import Budget
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.units import show_time

if TYPE_CHECKING:
    from lnnkb.records.models.timing import Cost, Kernel, Timing

Place = Literal["flash", "psram"]
"""Where the firmware keeps the package."""

PLACES: dict[Place, str] = {"flash": "flash", "psram": "PSRAM"}
_PARTS = {
    "compute": "computing",
    "processor": "the processor's preparation of each layer",
    "parameters": "waiting for parameters",
    "staging": "moving tensors from and to PSRAM",
}
_SHOWN = 3


@dataclass(frozen=True)
class NodeCycles:
    """For one node of the package."""

    node: Node
    processor: int
    compute: float
    loading: dict[Place, float]
    waiting: dict[Place, float]
    """What is left of the loading when the node before it has been computed."""
    staging: float
    """Moving its tensors that lie in PSRAM. The vendor's tprofile leaves this out."""
    uncounted: str

    def parts(self, place: Place) -> dict[str, float]:
        return dict(zip(_PARTS, (self.compute, self.processor, self.waiting[place], self.staging), strict=True))

    def total(self, place: Place) -> float:
        return sum(self.parts(place).values())

    @property
    def as_tprofile(self) -> int:
        """With the package in PSRAM and all tensors in shared memory."""
        return round(self.total("psram") - self.staging)


@dataclass(frozen=True)
class Schedule:
    """The nodes of a package in their order."""

    timing: Timing
    counted: list[NodeCycles]
    left_out: list[Node]
    """Those without a kernel on this platform, or without sizes."""

    def milliseconds(self, place: Place, of: Iterable[NodeCycles] | None = None) -> float:
        return 1000 * sum(it.total(place) for it in (self.counted if of is None else of)) / self.timing.clock_hz


def place_of_package(budget: Budget) -> Place:
    """A budget without the parameters says that they stay in flash. Otherwise the faster place counts."""
    return "psram" if budget.psram_buffer_bytes is None else "flash"


def schedule(analysis: Analysis) -> Schedule | None:
    """None on a platform without a cycle model."""
    target = analysis.target
    if not (timing := target.matrix.timings.get(target.platform.platform)):
        return None
    kernels = {operator: kernel for kernel in timing.kernels for operator in kernel.operators}
    found, before = Schedule(timing, [], []), 0.0
    for node in analysis.rewritten.nodes:
        facts = operator_facts(node, target)
        try:
            cycles = _count(facts, kernels[facts.operator.name], timing, before)
        except (Unknown, ArithmeticError, LookupError, TypeError, ValueError):  # also a node that makes no sense
            found.left_out.append(node)
        else:
            found.counted.append(cycles)
            before = cycles.compute
    return found


def _count(facts: NodeFacts, kernel: Kernel, timing: Timing, before: float) -> NodeCycles:
    """`before` is the computing of the node before it, during which its parameters already arrive."""
    node, transfers, compute = facts.node, timing.transfers, 0.0
    for work in kernel.work:
        if not work.when or facts.evaluate(work.when):
            step, sizes = timing.steps[work.step], facts.evaluate(work.sizes)
            once = COUNTS[step.function](timing.engine, step.setup, *sizes) if step.function else _cost(step, [sizes])
            compute += once * facts.evaluate(work.times)
    is_outside = any(tensor.constant and tensor.memory != SHARE_MEM for tensor in node.reads())
    loads = facts.evaluate(kernel.loads) if is_outside else ()
    loading: dict[Place, float] = {
        "flash": _cost(transfers.from_flash, loads),
        "psram": _cost(transfers.from_psram, loads),
    }
    memory = facts.operator.record.memory
    hidden = before if memory.prefetched and facts.target.options.dma_prefetch else 0
    waiting = {place: max(0, cycles - hidden) for place, cycles in loading.items()}
    moved = ((transfers.from_psram, node.reads()), (transfers.to_psram, node.outputs))
    staging = sum(
        _cost(cost, [facts.member(it, "bytes") for it in tensors if it.memory == PSRAM and not it.constant])
        for cost, tensors in (() if memory.aliases_input else moved)
    )
    return NodeCycles(node, kernel.processor, compute, loading, waiting, staging, kernel.uncounted)


def _cost(cost: Cost, jobs: Iterable[int]) -> float:
    return sum(cost.setup + cost.per_item * items for items in jobs)


def estimate(found: Schedule | None, platform: str, place: Place) -> TimeEstimate:
    if found is None:
        return TimeEstimate(None, f"not estimated: no cycle model of {platform} is known")
    left_out = list(dict.fromkeys(node.root.name for node in found.left_out))
    kinds = ", ".join(list(dict.fromkeys(node.root.op_type for node in found.left_out))[:_SHOWN])
    lacking = f"{len(left_out)} layer{'s' * (len(left_out) != 1)} without a kernel or without sizes ({kinds})"
    if not (total := found.milliseconds(place)):
        return TimeEstimate(None, f"not estimated: {lacking if left_out else 'no layer computes'}", left_out=left_out)
    clock = found.timing.clock_hz
    time = TimeEstimate(sum(it.as_tprofile for it in found.counted), "", left_out=left_out)
    time.milliseconds, time.package_in, time.clock_hz = total, place, clock
    time.flash_ms, time.psram_ms = found.milliseconds("flash"), found.milliseconds("psram")
    time.parts = {part: 1000 * sum(it.parts(place)[part] for it in found.counted) / clock for part in _PARTS}
    omitted = [*[lacking] * bool(left_out), *dict.fromkeys(it.uncounted for it in found.counted if it.uncounted)]
    time.detail = " ".join(
        [
            f"{'At least' if left_out else 'About'} {show_time(time.psram_ms)} a call with the package in PSRAM, and "
            f"{show_time(time.flash_ms)} with it in flash, at {clock / 1e6:g} MHz.",
            *[f"That leaves out {' and '.join(omitted)}."] * bool(omitted),
            *_what_dominates(found, time.parts, place),
            f"This is an estimate, and no promise. {found.timing.caveat}",
        ]
    )
    return time


def _what_dominates(found: Schedule, parts: dict[str, float], place: Place) -> Iterator[str]:
    total, layers = sum(parts.values()), Counter[Node]()
    shares = [f"{_PARTS[part]} {parts[part] / total:.0%}" for part in sorted(parts, key=lambda part: -parts[part])]
    yield f"From {PLACES[place]}, the time goes to {', '.join(it for it in shares if not it.endswith(' 0%'))}."
    for it in found.counted:
        layers[it.node.root] += round(it.total(place))
    if len(layers) > 1:
        slowest = (
            f"{short_name(node.name)} {cycles / layers.total():.0%}" for node, cycles in layers.most_common(_SHOWN)
        )
        yield f"The slowest layers are {', '.join(slowest)}."
