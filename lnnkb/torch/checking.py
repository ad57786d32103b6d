"""The report on a traced module: the preflight's, told of the user's modules and lines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace

from lnnkb.calls.replacements import name_adaptations
from lnnkb.costs.budget import hold_to_budget
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.forecast import report_on
from lnnkb.preflight.prediction import predict
from lnnkb.repair.forecast import mend
from lnnkb.torch.describing import Description
from lnnkb.torch.program import Program, TracedCall
from lnnkb.torch.result import ModuleReport

UNTRACED = "Linger/untraced"


def judge(program: Program, settings: Settings, *, forecast: bool = True) -> tuple[ModuleReport, dict[str, TracedCall]]:
    """The report, and the call that each node in it stands for. `forecast` runs the search of `lnnkb fix`."""
    if settings.platform is None:
        raise UsageError(f"name a platform: one of {', '.join(settings.matrix.platforms)}")
    exporter = Exporter(settings.target(settings.platform), settings.linger_release, settings.linger_config)
    built = Description(program, exporter.target)
    prediction = predict(built.graph, exporter)
    prediction.findings += _untraced(program, built)
    if any(finding.stage == "numerics" and finding.severity == "warning" for finding in prediction.findings):
        settings = replace(settings, through=settings.through or "numerics")  # Linger may change the function
    plain = report_on(prediction, built.graph, type(program.root.module).__name__, exporter, settings)
    hold_to_budget(plain, settings, built.graph, prediction.analysis)
    report = ModuleReport(**{field.name: getattr(plain, field.name) for field in fields(Report)})
    report.notes += settings.release_notes()
    if forecast and any(finding.repair for finding in report.findings):
        mend(prediction.analysis, report)
    name_adaptations(report, [call for call in built.network.calls if built.traced[call.label].scope.region])
    subclassed = {node.name for node in built.graph.nodes if "subclass" in node.marks}
    for finding in report.findings:
        if call := built.traced.get(finding.node or ""):
            finding.source = call.source
            finding.module = call.scope.path
            if finding.node in subclassed and finding.severity == "error":
                kind = type(call.module)
                finding.observed["class"] = f"{kind.__module__}.{kind.__qualname__}"
                finding.message += f" The module is a {kind.__name__}, and Linger goes by the exact class."
    return report, built.traced


def _untraced(program: Program, built: Description) -> Iterator[Finding]:
    def warning(node: str | None, op_type: str, message: str, advice: str, source: str) -> Finding:
        finding = Finding(UNTRACED, "warning", "export", node, op_type, message, advice, "none", violated=False)
        finding.source = source
        return finding

    for scope in program.scopes:
        if scope.untraced and not (scope.parent and scope.parent.untraced):
            message = f"Only the example's way through this module is judged, since {scope.obstacle}."
            advice = "Write it with tensor operations alone, and pass any state in and out."
            yield warning(scope.path or None, type(scope.module).__name__, message, advice, scope.source)
    for name in built.unknown:
        if (call := built.traced[name]).function:
            message = f"Nothing is recorded of what Linger exports for {call.name}."
            yield warning(name, call.name, message, "Export the model, and check the export.", call.source)
