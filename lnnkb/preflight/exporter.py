"""The export records narrowed to one Linger release and one platform."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.linger_config import LingerConfig
from lnnkb.engine.target import Target
from lnnkb.errors import RecordError
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.terms import LINGER

if TYPE_CHECKING:
    from lnnkb.records.models.export import Export, ExportCondition, ExportResult, LingerScope


class Exporter:
    def __init__(self, target: Target, version: str, config: LingerConfig | None = None) -> None:
        self.target, self.version, self.config = target, version, config or LingerConfig()
        self.release = next(release for release in target.matrix.toolchains.linger if release.version == version)
        self.records: list[Export] = target.matrix.exports
        self._by_op_type: dict[str, list[Export]] = defaultdict(list)
        for record in self.records:
            for op_type in record.onnx:
                self._by_op_type[op_type].append(record)
        general = next((record for record in self.records if record.name == LINGER), None)
        if general is None:
            raise RecordError(f"the matrix lacks exports/{LINGER}.yaml, which a float model needs")
        self.general = general
        nothing = Node("", "", [], [])
        common = self.result(general, nothing)
        self.common_attributes = self.attributes(general, common, nothing) if common else {}

    def covers(self, scope: LingerScope) -> bool:
        return self.version in scope.lingers and self.target.covers(scope)

    def facts(self, record: Export, node: Node) -> NodeFacts:
        return NodeFacts(node, self.target, self.target.record(record.operator))

    def record(self, node: Node) -> Export | None:
        """None for an operation that Linger leaves alone."""
        return next((it for it in self._by_op_type.get(node.op_type, ()) if self._fits(it, it.when, node)), None)

    def result(self, record: Export, node: Node) -> ExportResult | None:
        return next((it for it in record.results if self.covers(it) and self._fits(record, it.when, node)), None)

    def conditions(self, record: Export) -> list[ExportCondition]:
        return [condition for condition in record.conditions if self.covers(condition)]

    def source(self, record: Export) -> str:
        """The file in which the record was read for this release; empty if it was not."""
        return next((file for file, versions in record.sources.items() if self.version in versions), "")

    def attributes(self, record: Export, result: ExportResult, node: Node) -> dict[str, Any]:
        written: dict[str, Any] = {}
        for name, value in result.attributes.items():
            with suppress(Unknown):
                computed = isinstance(value, str) and value.startswith("=")
                written[name] = self.facts(record, node).evaluate(str(value)[1:]) if computed else value
        return written

    def _fits(self, record: Export, guard: str, node: Node) -> bool:
        try:
            return not guard or bool(self.facts(record, node).evaluate(guard))
        except Unknown:
            return False
