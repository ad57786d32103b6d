"""Reports from real chips that fit a model. The stages stay as the toolchain has them, which no chip can change."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.report import Finding
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node

if TYPE_CHECKING:
    from lnnkb.records.models.chip import Sighting

RULES = "Sighting/"
PAGE = "platforms/reports/"


def sightings_on(target: Target) -> list[Sighting]:
    """As with any measurement, one counts only for its own platform and release."""
    own = target.platform.platform, target.asked.partition("+")[0]
    return [sighting for sighting in target.matrix.sightings if (sighting.platform, sighting.thinker) == own]


def matches(analysis: Analysis) -> Iterator[tuple[Sighting, Node]]:
    """Each with the package's node in the middle of its pattern."""
    target = analysis.target
    for sighting in sightings_on(target):
        middles: dict[Node | None, dict[Node, None]] = {}
        for place, operator in enumerate(sighting.pattern):
            nodes = [node for node in analysis.rewritten.nodes if target.operator(node.op_type).name == operator]
            if place:
                nodes = [node for node in nodes if any(read.producer in middles for read in node.reads())]
            middles = {
                node: {node: None}
                if place <= len(sighting.pattern) // 2
                else {middle: None for read in node.reads() for middle in middles.get(read.producer, ())}
                for node in nodes
            }
        yield from ((sighting, node) for node in {middle: None for found in middles.values() for middle in found})


def reported_failures(analysis: Analysis) -> set[str]:
    return {sighting.sighting for sighting, _ in matches(analysis) if sighting.outcome != "works"}


def sentence(sighting: Sighting) -> str:
    standing = "A confirmed" if sighting.confirmed else "An unconfirmed"
    return (
        f"{standing} report from a chip says that {' -> '.join(sighting.pattern)} {sighting.outcome} on "
        f"{sighting.part} with Thinker {sighting.thinker}: {' '.join(sighting.says.split())} See {sighting.source}"
    )


def sighting_findings(analysis: Analysis) -> Iterator[Finding]:
    for sighting, root in dict.fromkeys((sighting.sighting, node.root) for sighting, node in matches(analysis)):
        yield _finding(next(found for found in analysis.target.matrix.sightings if found.sighting == sighting), root)


def _finding(sighting: Sighting, node: Node) -> Finding:
    message = sentence(sighting)
    return Finding(
        RULES + sighting.sighting,
        "error" if sighting.confirmed and sighting.outcome != "works" else "note",
        "run",
        node.name,
        node.op_type,
        message,
        " ".join(sighting.advice.split()),
        "none",
        limit=message,
        violated=sighting.outcome != "works",
        docs=[f"{PAGE}#{sighting.sighting}"],
    )
