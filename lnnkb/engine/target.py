"""The matrix narrowed to one platform, one release and one set of packer options."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lnnkb.engine.options import PackerOptions
from lnnkb.errors import RecordError
from lnnkb.graph.folding import VALUES
from lnnkb.graph.shapes import SHAPES
from lnnkb.records.matrix import Matrix, version_key
from lnnkb.records.terms import UNRECORDED, Level, evidence_key
from lnnkb.records.wording import PlatformFacts

if TYPE_CHECKING:
    from lnnkb.records.models.base import Scope
    from lnnkb.records.models.operator import Attribute, Condition, Operator, Rule


class Target:
    def __init__(
        self, matrix: Matrix, platform: str, release: str, options: PackerOptions | None = None, asked: str = ""
    ) -> None:
        self.matrix = matrix
        self.platform = matrix.platform(platform).on(release)
        self.release = matrix.releases[release]
        self.asked = asked or release
        """Differs where the release that was asked about has no records, and this one stands in for it."""
        self.lineage = matrix.lineage(release)
        self.given_options = options or PackerOptions()
        self.options = self.given_options.with_defaults(self.release.option_defaults)
        self.key = evidence_key(release, self.platform.platform)
        self.wording = PlatformFacts(self.platform, release)
        self.constants: dict[str, Any] = {
            **self.wording.known,
            **{f"options.{name}": value for name, value in vars(self.options).items()},
            "options.placements": tuple(self.options.memory.values()),
            "options.dynamic_ranges": tuple(self.options.dynamic_shape.values()),
            "options.dynamic_maxima": tuple(high for _, high, _ in self.options.dynamic_shape.values()),
            "options.cuts": bool(self.options.inputs or self.options.outputs),
        }
        self.answers: dict[Hashable, dict[str, dict[str, Any]]] = {}
        """Kept by `lnnkb.engine.alike`."""
        self._operators: dict[str, ScopedOperator] = {}
        self._by_type: dict[str, ScopedOperator] = {}

    def covers(self, scope: Scope) -> bool:
        return self.platform.platform in scope.platforms and self.release.version in scope.releases

    def level(self, rule: Rule) -> Level:
        return rule.evidence.get(self.key, "none")

    def operator(self, op_type: str) -> ScopedOperator:
        """The record for a node's type; `Unrecorded` if there is none."""
        if op_type not in self._by_type:
            record = self.matrix.op_types.get(op_type)
            self._by_type[op_type] = self.record(record.operator if record else UNRECORDED)
        return self._by_type[op_type]

    def record(self, name: str) -> ScopedOperator:
        if name not in self._operators:
            self._operators[name] = ScopedOperator(self.matrix.operators[name], self)
        return self._operators[name]

    @cached_property
    def fallback(self) -> Target:
        """What the packer first takes a node for when it has no `platform` attribute."""
        default = self.release.default_platform
        same = default == self.platform.platform
        return self if same else Target(self.matrix, default, self.release.version, self.given_options)

    @cached_property
    def later(self) -> list[Target]:
        version = self.release.version
        following = [name for name in self.matrix.releases if version in self.matrix.lineage(name)[1:]]
        following = following or [name for name in self.matrix.releases if version_key(name) > version_key(version)]
        return [Target(self.matrix, self.platform.platform, version, self.given_options) for version in following]


class ScopedOperator:
    """An operator's record, with only the rules that hold on the target."""

    def __init__(self, record: Operator, target: Target) -> None:
        if record.shape not in SHAPES or record.value not in (None, *VALUES):
            unknown = record.value if record.shape in SHAPES else record.shape
            raise RecordError(f"{record.file}: there is no shape or value function {unknown!r}")
        self.record, self.name = record, record.operator
        self.claims = [claim for claim in record.claims if target.covers(claim)]
        self.conditions: dict[str, list[Condition]] = defaultdict(list)
        """By the moment at which they are judged: `loaded`, `rewritten`, or the id of a rewrite."""
        for condition in filter(target.covers, record.conditions):
            self.conditions[condition.before or condition.graph].append(condition)
        self.attributes: dict[str, Attribute] = record.attributes
        self.defaults = {
            name: tuple(it.default) if isinstance(it.default, list) else it.default
            for name, it in self.attributes.items()
            if it.default is not None
        }
        self.aliases = {alias: name for name, it in self.attributes.items() for alias in it.aliases}
        self.inputs = {name.rstrip("?*"): (index, name.endswith("*")) for index, name in enumerate(record.inputs)}
        self.outputs = {name: index for index, name in enumerate(record.outputs)}
        self.declared = {*self.inputs, *self.outputs, *self.attributes, *record.let}
