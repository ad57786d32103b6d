"""What resolving any kind of record needs: the releases and platforms, and checks that note each fault at its place."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from packaging.specifiers import InvalidSpecifier

from lnnkb.records.constants import with_constants
from lnnkb.records.departures import Departures
from lnnkb.records.expression.evaluate import Unknown, evaluate
from lnnkb.records.expression.syntax import ExpressionError
from lnnkb.records.expression.typecheck import check_expression, did_you_mean
from lnnkb.records.expression.vocabulary import Type
from lnnkb.records.loading import problem_at
from lnnkb.records.models.base import Formula, Record, Scope
from lnnkb.records.models.evidence import Evidence
from lnnkb.records.models.operator import (
    Operator,
    SharedRules,
)
from lnnkb.records.models.platform import Platform
from lnnkb.records.models.release import Release, Toolchains
from lnnkb.records.models.rewrite import Rewrite
from lnnkb.records.problems import InvalidMatrix, Location, Problem
from lnnkb.records.releases import resolve_releases
from lnnkb.records.scopes import Scopes
from lnnkb.records.wording import PlatformFacts

F = TypeVar("F", bound=Record)


class Resolver:
    """Edits the records in place, and collects their faults in `problems`."""

    def __init__(self, records: Mapping[str, Record], paths: Mapping[str, Path]) -> None:
        self.records, self.paths = records, paths
        self.problems: list[Problem] = []
        self.platforms = self.by_name(Platform, "platform")
        self.operators = self.by_name(Operator, "operator")
        self.rewrites = self.by_name(Rewrite, "rewrite")
        self.shared = self.all_of(SharedRules)
        self.constants = {name: constant for rules in self.shared for name, constant in rules.constants.items()}
        with_constants([record for record in records.values() if not isinstance(record, Evidence)], self.constants)
        self.toolchains = self.all_of(Toolchains)[0]
        self.releases = resolve_releases(self.by_name(Release, "version"), self.fault)
        self.scopes = Scopes(self.platforms, self.releases, self.toolchains.since)
        self.departures = Departures(self.releases.values())
        self.names: dict[str, dict[str, Type]] = {}

    def resolve_targets(self) -> None:
        self._toolchains()
        for platform in self.platforms.values():
            self._platform(platform)

    def fault(self, file: str, at: Location, message: str) -> None:
        self.problems.append(problem_at(self.paths[file], at, message))

    def all_of(self, model: type[F]) -> list[F]:
        return [record for record in self.records.values() if isinstance(record, model)]

    def by_name(self, model: type[F], key: str) -> dict[str, F]:
        found: dict[str, F] = {}
        for record in self.all_of(model):
            first = found.setdefault(getattr(record, key), record)
            if first is not record:
                self.fault(record.file, (key,), f"already recorded in {first.file}; to replace it, use that path")
        return found

    def known(self, file: str, at: Location, name: str, known: Mapping[str, Any], what: str) -> bool:
        if name not in known:
            self.fault(file, at, f"unknown {what} {name!r}{did_you_mean(name, known)}")
        return name in known

    def _toolchains(self) -> None:
        toolchains = self.toolchains
        toolchains.thinker = list(self.releases.values())
        tools = [tool for record in self.all_of(Evidence) for tool in record.tools]
        for release in toolchains.thinker:
            self.known(release.file, ("default_platform",), release.default_platform, self.platforms, "platform")
            own = [tool for tool in tools if tool.release == release.version]
            release.packers = [tool.digest for tool in own if not tool.platform]
            release.packers_state = [tool.states for tool in own if tool.states and not tool.platform]
            release.runtimes_state = [tool.states for tool in own if tool.states and tool.platform]
            for key, other in (("like", release.like), *(("as_in", other) for other in release.as_in.values())):
                if other:
                    self.known(release.file, (key,), other, self.releases, "release")
            for name, constants in release.constants.items():
                if self.known(release.file, ("constants", name), name, self.platforms, "platform"):
                    self.platforms[name].constants[release.version] = constants
        self.known(toolchains.file, ("since",), toolchains.since, self.releases, "release")
        if self.problems:
            raise InvalidMatrix(self.problems)

    def _platform(self, platform: Platform) -> None:
        facts = PlatformFacts(platform.replaced(limits={}), "")
        for name, limit in platform.limits.items():
            limit.value = self.formula(platform.file, ("limits", name, "value"), limit.value, {})
            for case in limit.value if not self.problems else ():
                try:
                    float(evaluate(case.value, facts))
                except (Unknown, TypeError, ValueError, OverflowError):
                    self.fault(platform.file, ("limits", name, "value"), "a limit must come out as a number")
        if platform.like and self.known(platform.file, ("like",), platform.like, self.platforms, "platform"):
            model = self.platforms[platform.like]
            if model.like:
                self.fault(platform.file, ("like",), f"{model.platform} is itself like {model.like}; name that one")
            platform.limits = {**model.limits, **platform.limits}
            platform.probe_attributes = platform.probe_attributes or model.probe_attributes

    def release_range(self, file: str, at: Location, written: str, since: str = "") -> list[str]:
        try:
            return self.scopes.releases(written, since)
        except InvalidSpecifier:
            key, example = ("thinker", 'range such as "<3.0.9"') if written else ("since", 'such as "3.0.9"')
            self.fault(file, (*at, key), f"{written or since!r} is not a release {example}")
            return []

    def scope(self, file: str, at: Location, scope: Scope, names: Mapping[str, Type]) -> None:
        for name in scope.platforms:
            self.known(file, (*at, "platforms"), name.lower(), self.platforms, "platform")
        scope.platforms = self.scopes.platforms(scope.platforms)
        scope.releases = self.release_range(file, at, scope.thinker, scope.since)
        if scope.when:
            self.expression(file, (*at, "when"), scope.when, names, "bool")

    def expression(self, file: str, at: Location, text: str, names: Mapping[str, Type], kind: Type = "any") -> Type:
        try:
            return check_expression(text, names, kind)
        except ExpressionError as error:
            self.fault(file, at, str(error))
            return "any"

    def formula(self, file: str, at: Location, formula: Formula, names: Mapping[str, Type]) -> Formula:
        has_default = bool(formula) and formula[-1].stated == {"value"}
        for number, case in enumerate(reversed(formula), -has_default):
            place = at if number < 0 else (*at, "cases", number)
            self.scope(file, place, case, names)
            self.expression(file, (*place, "value") if formula[1:] or number >= 0 else at, case.value, names)
        return formula
