"""Resolving the records of Linger's exports: releases spelled out, expressions and references checked."""

import re
from collections.abc import Iterator, Mapping
from itertools import compress
from typing import TypeVar

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from lnnkb.records.cases import forms
from lnnkb.records.expression.syntax import ExpressionError, operands
from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.expression.vocabulary import Type
from lnnkb.records.models.export import Export, ExportCondition, ExportResult, LingerScope
from lnnkb.records.models.release import Toolchains
from lnnkb.records.problems import InvalidMatrix, Location
from lnnkb.records.resolve import Resolver
from lnnkb.records.terms import CONSTRUCT_MARKS

S = TypeVar("S", ExportResult, ExportCondition)
_TESTED_MARK = re.compile(r"'([^']*)' (?:not )?in marks")


def resolve_exports(resolver: Resolver) -> None:
    """Edits the records in place, once the operators are resolved. Raises InvalidMatrix."""
    exports = _ExportResolver(resolver)
    records = resolver.by_name(Export, "name")
    _share_conditions(resolver, records)
    for record in records.values():
        exports.resolve(record)
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)


def _share_conditions(resolver: Resolver, records: Mapping[str, Export]) -> None:
    written = [(record.file, *entry) for record in records.values() for entry in enumerate(record.conditions)]
    for file, index, condition in written:
        for name in condition.also_of:
            known = resolver.known(file, ("conditions", index, "also_of"), name, records, "construct")
            if known and all(own.id != condition.id for own in records[name].conditions):
                records[name].conditions.append(condition.replaced())


class _ExportResolver:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.versions = [release.version for it in resolver.all_of(Toolchains) for release in it.linger]
        operators = resolver.operators.values()
        self.op_types = {name: it for it in operators for name in (it.operator, *it.names)}
        self.claims = {claim.rule: claim for it in operators for claim in it.claims if claim.path != "definition-only"}

    def resolve(self, record: Export) -> None:
        file, known = record.file, self.resolver.known
        if not known(file, ("operator",), record.operator, self.resolver.names, "operator"):
            return
        names = self.resolver.names[record.operator]
        self._test(file, ("when",), record.when, names)
        self._alternative(file, (), record.alternative)
        for source, versions in record.sources.items():
            for version in versions:
                known(file, ("sources", source), version, dict.fromkeys(self.versions), "Linger release")
        record.results = list(self._forms(file, "results", record.results, names))
        for result in record.results:
            if result.becomes:
                known(file, (*result.at, "becomes"), result.becomes, self.op_types, "operator")
            for name, value in result.attributes.items():
                if isinstance(value, str) and value.startswith("="):
                    self.resolver.expression(file, (*result.at, "attributes", name), value[1:], names)
        record.conditions = list(self._forms(file, "conditions", record.conditions, names))
        for condition in record.conditions:
            at = condition.at
            for key in (key for key in ("id", "says", "advice") if key not in condition.stated):
                self.resolver.fault(file, (*at, key), "this key is required")
            condition.rule = f"{record.name}/{condition.id}"
            self._test(file, (*at, "holds"), condition.holds, names)
            self._alternative(file, at, condition.alternative)
            try:
                shown = [name for name in operands(condition.holds) if name not in ("marks", "inputs")]
            except ExpressionError:
                continue
            condition.shows = [name for name in shown if names.get(name) != "tensor"]

    def _forms(self, file: str, key: str, entries: list[S], names: Mapping[str, Type]) -> Iterator[S]:
        """Each entry with its cases spelled out, for each group of Linger releases to which the same cases apply."""
        for index, entry in enumerate(entries):
            cases, faults = [case.replaced() for case in entry.cases], len(self.resolver.problems)
            self._scope(file, [key, index], entry, names)
            for number, case in enumerate(cases):
                self._scope(file, [key, index, "cases", number], case, names)
            if not cases or faults < len(self.resolver.problems):
                yield entry
                continue
            groups: dict[tuple[bool, ...], list[str]] = {}
            for version in entry.lingers:
                groups.setdefault(tuple(version in case.lingers for case in cases), []).append(version)
            for applying, versions in groups.items():
                for form in forms(entry, list(compress(cases, applying))):
                    yield form.replaced(lingers=versions)

    def _scope(self, file: str, at: list[str | int], scope: LingerScope, names: Mapping[str, Type]) -> None:
        scope.at = at
        self.resolver.scope(file, at, scope, names)
        self._marks(file, (*at, "when"), scope.when)
        try:
            scope.lingers = list(SpecifierSet(scope.linger).filter(self.versions))
        except InvalidSpecifier:
            self.resolver.fault(file, (*at, "linger"), f'{scope.linger!r} is not a release range such as ">=3.0.9"')

    def _test(self, file: str, at: Location, text: str, names: Mapping[str, Type]) -> None:
        if text:
            self.resolver.expression(file, at, text, names, "bool")
            self._marks(file, at, text)

    def _marks(self, file: str, at: Location, text: str) -> None:
        for mark in _TESTED_MARK.findall(text):
            if mark not in CONSTRUCT_MARKS:
                self.resolver.fault(file, at, f"unknown mark {mark!r}{did_you_mean(mark, CONSTRUCT_MARKS)}")

    def _alternative(self, file: str, at: Location, rule: str) -> None:
        if rule:
            self.resolver.known(file, (*at, "alternative"), rule, self.claims, "claim with a path")
