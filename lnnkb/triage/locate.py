"""From a diagnostic to the user's node. The tools rarely name one, so the log is held against lnnkb's own check."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from lnnkb.checking import is_float
from lnnkb.engine.dimensions import bind_dimensions
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.pipeline import Analysis, analyse, stated_platforms
from lnnkb.engine.report import Finding, Report, grouped, place
from lnnkb.engine.settings import Settings
from lnnkb.engine.sightings import RULES as SIGHTING_RULES
from lnnkb.engine.verdict import build_report
from lnnkb.graph.model import Node, execution_order
from lnnkb.graph.reader import read_graph
from lnnkb.triage.reading import Match, operators_named

_MOST_CANDIDATES = 5


@dataclass
class Location:
    node: Node | None = None
    affects: list[str] = field(default_factory=list)
    finding: Finding | None = None
    note: str = ""


class Subject:
    """A model as the toolchain met it: a float model is not lowered, and without a platform it gets the packer's."""

    def __init__(self, path: Path, settings: Settings, name: str | None = None) -> None:
        self.path, self.settings, self.name = path, settings, name or str(path)
        self.graph = read_graph(path)
        default = settings.matrix.releases[settings.release].default_platform
        stated = next(iter(stated_platforms(self.graph)), default)
        known = stated.lower() in settings.matrix.platforms
        self.platform = settings.platform or (stated.lower() if known else default)

    @cached_property
    def analysis(self) -> Analysis:
        bind_dimensions(self.graph, self.settings.input_shapes, self.settings.options)
        return analyse(self.graph, self.settings.target(self.platform))

    @cached_property
    def report(self) -> Report:
        return build_report(self.analysis, self.name, "numerics")

    def reports_from_chips(self) -> list[str]:
        found = grouped([finding for finding in self.report.findings if finding.rule.startswith(SIGHTING_RULES)])
        return [f"{first.message} In this model, that is first met at {place(first)}." for first, *_ in found]

    def options_that_remove(self, finding: Finding) -> PackerOptions | None:
        """Packer options under which the check no longer finds it, as `lnnkb fix` would choose them."""
        from lnnkb.repair.fixing import fix_model  # it loads onnx, which most logs do not need
        from lnnkb.repair.functions import EDITS

        if is_float(self.graph, self.settings.matrix):
            return None
        edits = [it.repair for it in self.settings.matrix.repairs if it.function in EDITS]
        fix = fix_model(self.path, replace(self.settings, platform=self.platform, through=finding.stage), skip=edits)
        helped = any(finding.rule in it.rules for it in fix.applied)
        return fix.options if helped and finding.rule not in {it.rule for it in fix.report.errors()} else None

    def locate(self, match: Match) -> Location:
        stage = match.signature.stage
        suspects = self._suspects(match)
        names = {node.name for node in suspects or ()}
        refused = {rule.rule for rule in match.rules} | set(match.signature.rules)
        # Whatever fails to run also fails to compute, and a kernel that overruns may do either.
        stages = {stage} | ({"run", "numerics"} if stage in ("run", "numerics") else set())

        def fit(finding: Finding) -> tuple[bool, ...]:
            at_suspect = finding.node in names or not names.isdisjoint(finding.affects)
            named = finding.rule in refused
            return (named and at_suspect, named, at_suspect, finding.stage == stage, finding.severity == "error")

        findings = [it for it in self.report.findings if it.stage in stages and it.violated and it.severity != "note"]
        best = max(findings, key=fit, default=None)
        if best and (any(fit(best)[:3]) or (suspects is None and best.stage == stage and best.severity == "error")):
            node = next((node for node in self.graph.nodes if node.name == best.node), None)
            sure = any(fit(best)[:3])
            note = "" if sure else "The log does not confirm the node; it is the check's first finding at this stage."
            return Location(node, best.affects, best, note)
        note = _UNEXPLAINED if stage else ""
        if suspects and (len(suspects) == 1 or "tensor" in match.groups):
            return Location(suspects[-1], note=note)
        return Location(None, [node.name for node in (suspects or [])[:_MOST_CANDIDATES]], note=note)

    def _suspects(self, match: Match) -> list[Node] | None:
        """The user's nodes that the diagnostic can be about, in order; None if it does not narrow them."""
        groups, analysis = match.groups, self.analysis
        if "node" in groups:
            return [node for node in self.graph.nodes if node.name == groups["node"]] or None
        if "tensor" in groups:
            # Dumps are named after their tensor, with underscores for slashes.
            wanted = groups["tensor"].replace("/", "_")
            tensors = [it for it in self.graph.tensors() if it.name.replace("/", "_") == wanted]
            return execution_order(self.graph.nodes, tensors) if tensors else None
        operators = operators_named(self.settings.matrix, match.event, groups)
        if not operators:
            return None

        def fits(node: Node) -> bool:
            return analysis.target.operator(node.op_type).name in operators

        packed = analysis.rewritten.nodes
        index = int(groups["index"][:9]) if "index" in groups else len(packed)
        if index < len(packed) and fits(packed[index]):
            return [packed[index].root]
        return list(dict.fromkeys(node.root for node in (*self.graph.nodes, *packed) if fits(node)))


_UNEXPLAINED = (
    "The check finds nothing that explains this. Either the log is from another model or other options, "
    "or the matrix lacks a rule; `lnnkb bundle` makes a small case of it."
)
