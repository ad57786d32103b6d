"""The answer to a call such as `nn.Conv2d(16, 32, 3)`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields

from lnnkb.calls.call import Dims
from lnnkb.engine.report import Finding, OpenCondition, Report
from lnnkb.queries.answers import QueryReport
from lnnkb.queries.judging import CallJudge, JudgedCall
from lnnkb.queries.nearest import replacements
from lnnkb.records.models.operator import Claim
from lnnkb.records.terms import STAGES


def query_call(text: str, shapes: Sequence[Dims], judge: CallJudge) -> QueryReport:
    judged = judge.judge(text, shapes)
    if not shapes:
        _leave_size_open(judged)
    report, calls = as_query_report(judged.report), judged.trial.calls
    report.nodes = [node for node in report.nodes if node.name in {call.label for call in calls}]
    report.layer = calls[0].spelling.name if len(calls) == 1 else None
    report.uses, report.fix = [judged.summary()], judged.mending
    report.instead = replacements(judged) if report.verdict == "blocked" else []
    report.notes = [
        f"Predicted for the call between quantized layers, as Linger {report.linger} would export it.",
        *judge.settings.release_notes(),
    ]
    return report


def as_query_report(report: Report) -> QueryReport:
    return QueryReport(**{field.name: getattr(report, field.name) for field in fields(report)})


def _leave_size_open(judged: JudgedCall) -> None:
    """The call was judged at an assumed size, so only what its arguments decide may stand."""
    report, matrix = judged.report, judged.judge.target.matrix
    limits = [(it, call) for call in judged.trial.calls for it in call.spelling.layer.limits]
    on_arguments = {it.rule for it, call in limits if it.of in call.arguments}

    def stands(finding: Finding) -> bool:
        pathless = any(isinstance(rule, Claim) for rule in matrix.rules(finding.rule))
        return pathless or finding.severity == "note" or finding.stage == "export" or finding.rule in on_arguments

    needs = "the input's shape"
    report.depends_on += [OpenCondition(it.rule, it.stage, needs, it.limit) for it in report.findings if not stands(it)]
    report.findings = list(filter(stands, report.findings))
    report.stages |= {stage: "fail" if report.errors(stage) else "unknown" for stage in STAGES}
    report.verdict, report.memory = "blocked" if judged.broken else "unknown", None
    report.missing = [f"pack: {needs} is not given"]
