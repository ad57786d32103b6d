"""Putting findings in the order in which to deal with them."""

from lnnkb.engine.report import Finding
from lnnkb.graph.model import Graph, Node
from lnnkb.records.terms import STAGES


def causes_first(findings: list[Finding], loaded: Graph) -> list[Finding]:
    """By stage and node, with memory last. A node whose output the packer missizes precedes what that breaks."""
    position = {node.root.name: index for index, node in enumerate(loaded.nodes)}

    def rank(finding: Finding) -> tuple[int, bool, int]:
        on_memory = any(name.startswith("graph.") and name.endswith("_bytes") for name in finding.observed)
        place = len(loaded.nodes) if on_memory else position.get(finding.node or "", -1)
        return STAGES.index(finding.stage), finding.severity != "error", place

    ranks = {id(finding): rank(finding) for finding in findings}
    errors = [finding for finding in findings if finding.severity == "error"]
    causes = {finding.node: finding for finding in reversed(errors) if finding.stage == "numerics"}
    missized_by = _missized_by(loaded, causes) if causes else {}
    for finding in errors:
        if (cause := missized_by.get(finding.node)) and any("shape" in name for name in finding.observed):
            ranks[id(cause)] = min(ranks[id(cause)], (*ranks[id(finding)][:2], ranks[id(cause)][2]))
            if finding.stage == "pack" and not finding.repair:
                finding.advice = f"Solve {cause.rule} first, because the packer computes a wrong size there."
    return sorted(findings, key=lambda finding: ranks[id(finding)])


def _missized_by(loaded: Graph, causes: dict[str | None, Finding]) -> dict[str | None, Finding]:
    """For each node downstream of a wrongly sized tensor, the finding on the node that gave it that size."""
    passed_on: dict[Node | None, Finding] = {}
    reached: dict[str | None, Finding] = {}
    for node in loaded.nodes:
        if earlier := next((passed_on[it.producer] for it in node.reads() if it.producer in passed_on), None):
            passed_on[node] = reached[node.root.name] = earlier
        elif node.root.name in causes and any(it.true_shape and it.shape != it.true_shape for it in node.outputs):
            passed_on[node] = causes[node.root.name]
    return reached
