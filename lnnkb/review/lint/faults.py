"""What a check reports, and what it is given."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from lnnkb.evidence.jobs import Ledger
from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.kinds import kind_of
from lnnkb.records.loading import read_data
from lnnkb.records.matrix import Matrix
from lnnkb.records.problems import Location
from lnnkb.review.definitions import Definitions

if TYPE_CHECKING:
    from collections.abc import Collection

    from lnnkb.records.models.base import Scope
    from lnnkb.records.models.operator import Operator, Rule


@dataclass(frozen=True)
class LintFault:
    file: str
    """The record's path within the matrix."""
    at: Location
    message: str
    on: tuple[str, str] | None = None
    """The platform and release. Faults that differ only in these are reported as one."""
    severity: Literal["error", "warning"] = "error"


def fault_of(rule: Rule, message: str, on: Definitions | None = None) -> LintFault:
    return LintFault(rule.file, rule.at, f"{rule.rule} {message}", (on.platform, on.release) if on else None)


def unknown(file: str, at: Location, what: str, name: str, known: Collection[str]) -> Iterator[LintFault]:
    if name not in known:
        yield LintFault(file, at, f"unknown {what} {name!r}{did_you_mean(name, known)}")


class Linted:
    """A matrix that loads, both resolved and as written."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._definitions: dict[tuple[str, str, str], Definitions] = {}

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.matrix)

    @cached_property
    def written(self) -> dict[str, Any]:
        return {file: read_data(path) for file, path in self.matrix.files.items() if kind_of(file) != "evidence"}

    @cached_property
    def values(self) -> list[tuple[str, Location, Any]]:
        """Every value of every record, at any depth, with its place."""
        return [(file, at, value) for file, data in self.written.items() for at, value in walk(data)]

    def rules(self) -> Iterator[tuple[Operator, Rule]]:
        for operator in self.matrix.operators.values():
            yield from ((operator, rule) for rule in operator.rules)

    def targets(self, operator: Operator, scope: Scope) -> Iterator[Definitions]:
        """The operator's definitions on each platform and release of the scope."""
        for platform in scope.platforms:
            for release in scope.releases:
                if (key := (operator.operator, platform, release)) not in self._definitions:
                    self._definitions[key] = Definitions(operator, self.matrix.platforms[platform], release)
                yield self._definitions[key]


def covers(scope: Scope, target: Definitions) -> bool:
    return target.platform in scope.platforms and target.release in scope.releases


def walk(value: Any, at: tuple[str | int, ...] = ()) -> Iterator[tuple[Location, Any]]:
    """Written data or a compiled record, and everything in it."""
    yield at, value
    children = dict(enumerate(value)) if isinstance(value, list) else getattr(value, "__dict__", value)
    for key, child in children.items() if isinstance(children, dict) else ():
        yield from walk(child, (*at, key))
