"""The answer to a bare name: whether it deploys, within which limits, and what to write otherwise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lnnkb.calls.call import Dims
from lnnkb.calls.names import Spelling, op_types_named, spellings
from lnnkb.calls.signatures import needed_arguments
from lnnkb.engine.report import Verdict
from lnnkb.engine.settings import Settings
from lnnkb.engine.target import Target
from lnnkb.preflight.exporter import Exporter
from lnnkb.queries.answers import Answer, QueryReport, ShownLimit, TriedCall
from lnnkb.queries.call import as_query_report
from lnnkb.queries.judging import CallJudge
from lnnkb.queries.nearest import replacements
from lnnkb.queries.node import query_operator
from lnnkb.queries.syntax import Question
from lnnkb.records.models.layer import DesignLimit, Use

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Condition


def layer_overview(spelling: Spelling, judge: CallJudge, *, instead: bool = True) -> QueryReport:
    """The answer follows from the layer's ordinary uses, each judged as a call."""
    uses = [judge.remembered(*_written(spelling, use)) for use in _uses(spelling)]
    limits, fates = design_limits(spelling, judge.exporter), [use.fate for use in uses]
    # A use that is a whole call of its own, such as a fused pair, does not speak for the layer alone.
    alone = [use.fate for use in uses if len(use.trial.calls) == 1]
    possible = bool({"works", "unknown"} & set(fates))
    answer: Answer = "conditional"
    if set(fates) == {"works"} and not limits:
        answer = "yes"
    elif not {"works", "unknown"} & set(alone):
        answer = "after-fix" if "after-fix" in alone else "conditional" if possible else "no"

    first = uses[0].report
    limits = [] if answer == "no" else limits
    open_to_design = answer != "yes" and (possible or bool(limits))
    verdict: Verdict = "supported" if answer == "yes" else "unknown" if open_to_design else "blocked"
    report = QueryReport(spelling.name, first.platform, first.toolchain, verdict, through=first.through)
    report.answer, report.layer, report.limits, report.linger = answer, spelling.name, limits, first.linger
    report.uses = [use.summary() for use in uses]
    report.example = report.uses[0]
    report.missing, report.notes = list(first.missing), judge.settings.release_notes()
    if not open_to_design:
        report.stages, report.findings = dict(first.stages), list(first.findings)
    if (
        instead
        and not judge.target.platform.without_runtime
        and (blocked := next((use for use in uses if use.broken), None))
    ):
        report.instead = replacements(blocked, vary=False)
    return report


def operator_overview(name: str, settings: Settings, target: Target) -> QueryReport:
    """For a name of the packer's or of ONNX, as a node of which nothing is known."""
    report = as_query_report(query_operator(name, settings, {}, ()))
    if not op_types_named(settings.matrix, name):
        return report
    answers: dict[str, Answer] = {"supported": "yes", "blocked": "no"}
    report.answer = answers.get(report.verdict, "conditional")
    if report.answer == "no" and all(finding.repair_grade == "exact" for finding in report.errors()):
        report.answer = "after-fix"
    node = report.nodes[0]
    own = [claim for claim in target.operator(node.op_type).claims if claim.path == "end-to-end"]
    if own and not node.claim:
        # Which path a node takes is open too; the operator's own kernel speaks for it.
        node.path, node.claim, node.evidence = own[-1].path, own[-1].rule, target.level(own[-1])
        report.missing = [line for line in report.missing if "no claim is known" not in line]
    report.limits = operator_limits(node.op_type, settings, target) if report.verdict == "unknown" else []
    return report


def operator_limits(op_type: str, settings: Settings, target: Target) -> list[ShownLimit]:
    """The operator's own among the limits of the layer that is exported as it."""
    operator = target.operator(op_type)
    if not (spelling := _origin(op_type, target)):
        return []
    limits = design_limits(spelling, Exporter(target, settings.linger_release))
    return [limit for limit in limits if limit.rule.startswith(f"{operator.name}/")]


def _origin(op_type: str, target: Target) -> Spelling | None:
    known = spellings(target.matrix)
    return next((known[name] for name in target.operator(op_type).record.origin.torch if name in known), None)


def example_for(op_type: str, target: Target) -> TriedCall | None:
    """An ordinary call, not judged, of the layer that is exported as this operator."""
    if not (spelling := _origin(op_type, target)):
        return None
    text, shapes = _written(spelling, _uses(spelling)[0])
    return TriedCall(text, [list(dims) for dims in Question(text, shapes, target).shapes], "unknown")


def _uses(spelling: Spelling) -> list[Use]:
    return spelling.layer.uses or [Use(arguments=", ".join(needed_arguments(spelling)))]


def _written(spelling: Spelling, use: Use) -> tuple[str, list[Dims]]:
    return use.call or spelling.call(use.arguments), [tuple(use.input)] if use.input else []


def design_limits(spelling: Spelling, exporter: Exporter) -> list[ShownLimit]:
    """Those of the layer's limits that hold on this chip with these releases."""
    shown: list[ShownLimit] = []
    for limit in spelling.layer.limits:
        words = ", ".join(dict.fromkeys(_words(limit, exporter)))
        if words and not (limit.otherwise and any(other.of == limit.of for other in shown)):
            shown.append(ShownLimit(limit.of, exporter.target.wording.fill(limit.says or words), limit.rule))
    return shown


def _words(limit: DesignLimit, exporter: Exporter) -> Iterator[str]:
    target, owner = exporter.target, limit.rule.partition("/")[0]
    if record := target.matrix.operators.get(owner):
        variants = [it for it in record.conditions if it.rule == limit.rule]
        # Linger writes no platform on a plain ONNX node, so the packer holds it to its default chip's limits too.
        as_loaded = [it for it in variants if it.stage == "pack" and it.graph == "loaded" and not record.quantized]
        holding = [it for it in as_loaded if target.fallback.covers(it)] or filter(target.covers, variants)
        yield from map(_bounds, holding)
    for export in exporter.records:
        if export.name == owner:
            yield from (_clause(it.says) for it in exporter.conditions(export) if it.rule == limit.rule)


def _bounds(condition: Condition) -> str:
    if condition.one_of:
        *others, last = map(str, condition.one_of)
        words = f"{', '.join(others)} or {last}" if others else last
    elif condition.max is not None:
        words = f"at most {condition.max}" if condition.min is None else f"{condition.min} to {condition.max}"
    else:
        words = _clause(condition.says)
    return f"{words} {condition.where}".strip()


def _clause(sentence: str) -> str:
    """`Each stride must be 1, 2 or 4.` as `1, 2 or 4`, since the parameter stands beside it."""
    sentence = " ".join(sentence.split()).rstrip(".")
    subject, verb, rest = sentence.partition(" must be ")
    return rest if verb and subject.startswith("Each ") else sentence[:1].lower() + sentence[1:]
