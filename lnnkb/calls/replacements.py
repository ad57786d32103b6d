"""The rows of matrix/adaptations/ that are about one call."""

from collections.abc import Iterator
from contextlib import suppress

from lnnkb.calls.call import Call
from lnnkb.engine.report import Report
from lnnkb.engine.steps import name_adaptation
from lnnkb.graph.model import Tensor
from lnnkb.records.expression.evaluate import Unknown, evaluate
from lnnkb.records.models.adaptation import Adaptation, Replacement
from lnnkb.records.wording import NamedFacts


def replacements_for(call: Call) -> Iterator[tuple[Adaptation, Replacement]]:
    """Exact ones first, and then in the order in which `adapt` tries them."""
    first = call.operand[0] if isinstance(call.operand, tuple) else call.operand
    shapes = {"x_shape": first.dims if isinstance(first, Tensor) else (), "y_shape": call.results[0].dims}
    facts = NamedFacts({**call.arguments, **shapes})
    for record in sorted(call.target.matrix.adaptations, key=lambda record: (record.grade != "exact", record.order)):
        for row in record.replaces:
            with suppress(Unknown):
                if not set(row.of).isdisjoint(call.spelling.layer.names) and evaluate(row.when or "True", facts):
                    yield record, row


def name_adaptations(report: Report, calls: list[Call]) -> None:
    """With the call at hand, a finding names only an adaptation that is known to fit that call."""
    by_label = {call.label: call for call in calls}
    for finding in report.findings:
        if call := by_label.get(finding.node or ""):
            name_adaptation(finding, [record for record, _ in replacements_for(call)])
