"""Checks on what the probes of a rule can show."""

from collections import defaultdict
from collections.abc import Iterator

from lnnkb.checking import examine_model
from lnnkb.engine.settings import Settings
from lnnkb.errors import LnnkbError
from lnnkb.evidence.jobs import Job
from lnnkb.evidence.probes import build_probe
from lnnkb.records.expression.syntax import ExpressionError, clauses
from lnnkb.records.location import is_bundled
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.operator import Condition
from lnnkb.records.upgrade import has_format_1
from lnnkb.review.lint.faults import Linted, LintFault, fault_of


def unprobed_clause(linted: Linted) -> Iterator[LintFault]:
    """A clause of `a and b` is false in no rejecting probe, so nothing shows that the toolchain needs it."""
    matrix = linted.matrix
    forms: dict[str, dict[tuple[int, str], tuple[Condition, Job]]] = defaultdict(dict)
    for job in (job for release in matrix.measured_releases for job in linted.ledger.jobs(release)):
        rule = job.rule
        if not (isinstance(rule, Condition) and rule.holds and rule.probes.rejects) or job.lifted:
            continue
        if len(clauses(rule.holds)) > 1 and (len(matrix.roots) == 1 or not is_bundled(matrix.files[rule.file])):
            forms[rule.rule].setdefault((id(rule), job.platform), (rule, job))
    for found in forms.values():
        wanting = {
            part: rule for rule, _ in found.values() for part in clauses(rule.holds) if part not in _guards(rule)
        }
        for _, job in found.values():
            for part in _falsified(matrix, job) if wanting else ():
                wanting.pop(part, None)
        for part, rule in wanting.items():
            fault = fault_of(rule, f"has no rejecting probe for `{part}`; add one, or list it under `probes.guards`")
            # Records of format 1 could have only one rejecting probe.
            is_old = has_format_1(linted.written[rule.file])
            yield LintFault(fault.file, fault.at, fault.message, severity="warning" if is_old else "error")


def _guards(rule: Condition) -> set[str]:
    try:
        return {part for guard in rule.probes.guards for part in clauses(guard)}
    except ExpressionError:
        return set()


def _falsified(matrix: Matrix, job: Job) -> Iterator[str]:
    for probe in job.rule.probes.rejects:
        try:
            built = build_probe(matrix, job.rule.rule.partition("/")[0], probe, job.platform, job.release)
            settings = Settings(matrix, job.platform, job.release, options=built.options)
            violations = examine_model(built.model, settings).analysis.judge.violations
        except LnnkbError:
            continue  # `verify` says what is wrong with it
        yield from (part for found in violations if found.rule.rule == job.rule.rule for part in found.false_clauses)
