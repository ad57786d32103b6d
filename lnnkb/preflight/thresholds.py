"""Whether a network that overflows shared memory has to shrink, or only needs other packer options."""

from dataclasses import replace

from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.prediction import Prediction, predict

_SHARES_OF_MEMORY = (5, 10, 20)
"""Thresholds to try, as the fractions of shared memory that they stay under."""
_MOST_NODES = 2000
"""Each attempt costs a whole prediction."""


def threshold_advice(graph: Graph, exporter: Exporter, first: Prediction) -> str:
    """Options under which the plan fits and nothing else is refused; empty if none was found."""
    target, use = exporter.target, first.analysis.memory
    if use is None or use.share_mem_bytes <= use.share_mem_capacity or len(graph.nodes) > _MOST_NODES:
        return ""
    for share in _SHARES_OF_MEMORY:
        size = 1 << (max(use.share_mem_capacity // share, 1).bit_length() - 1)
        options = replace(target.given_options, threshold1=size, threshold3=size, threshold4=size)
        other = Target(target.matrix, target.platform.platform, target.release.version, options)
        attempt = predict(graph, Exporter(other, exporter.version, exporter.config))
        plan = attempt.analysis.memory
        if plan and plan.share_mem_bytes <= plan.share_mem_capacity and _refusals(attempt) <= _refusals(first):
            flags = " ".join(f"--threshold{number} {size}" for number in (1, 3, 4))
            return f"Pass {flags}, to lnnkb and to tpacker. The plan then takes {plan.share_mem_bytes} bytes."
    return ""


def _refusals(prediction: Prediction) -> set[tuple[str, str | None]]:
    violations = prediction.analysis.judge.violations
    return {(it.rule.rule, it.node.root.name if it.node else None) for it in violations if it.rule.stage == "pack"}
