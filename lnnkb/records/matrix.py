"""The matrix as its readers see it.

Records come from the compiled form. They have the fields of the models in `lnnkb.records.models`, and are typed as
those, but are plain objects: that is what lets `check` start without importing pydantic or a YAML parser.
"""

from __future__ import annotations

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.errors import UsageError
from lnnkb.records.cache import compiled_kinds, unpack
from lnnkb.records.location import matrix_files, matrix_roots
from lnnkb.records.terms import GRAPH, NODE, UNRECORDED, at_least

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Condition, Operator
    from lnnkb.records.models.platform import Platform
    from lnnkb.records.models.rewrite import Rewrite
    from lnnkb.records.models.toolchains import ThinkerRelease, Toolchains


class Matrix:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        """The bundled matrix, a whole other one, or the bundled one under an overlay."""
        self.roots: list[Path] = matrix_roots(folder)
        self.files: dict[str, Path] = matrix_files(self.roots)
        self._packed = compiled_kinds(self.files)
        self._unpacked: dict[str, list[Any]] = {}

    def records(self, kind: str) -> list[Any]:
        """The records of one folder of the matrix, in path order."""
        if kind not in self._unpacked:
            self._unpacked[kind] = unpack(self._packed[kind]) if kind in self._packed else []
        return self._unpacked[kind]

    @cached_property
    def toolchains(self) -> Toolchains:
        record: Toolchains = self.records("toolchains")[0]
        return record

    @cached_property
    def releases(self) -> dict[str, ThinkerRelease]:
        ordered = sorted(self.toolchains.thinker, key=lambda release: version_key(release.version))
        return {release.version: release for release in ordered}

    @cached_property
    def platforms(self) -> dict[str, Platform]:
        return {record.platform: record for record in self.records("platforms")}

    @cached_property
    def operators(self) -> dict[str, Operator]:
        """Includes the records Graph, Node and Unrecorded."""
        return {record.operator: record for record in self.records("operators")}

    @cached_property
    def op_types(self) -> dict[str, Operator]:
        """Each operator under every type name that a file may give it."""
        real = [record for name, record in self.operators.items() if name not in (GRAPH, NODE, UNRECORDED)]
        return {name: record for record in real for name in record.names} | {it.operator: it for it in real}

    @cached_property
    def rewrites(self) -> list[Rewrite]:
        return sorted(self.records("rewrites"), key=lambda record: record.order)

    def platform(self, name: str) -> Platform:
        if record := self.platforms.get(name.strip().lower()):
            return record
        raise UsageError(f"unknown platform {name!r}; the platforms are {', '.join(self.platforms)}")

    def rules(self, rule_id: str) -> list[Claim | Condition]:
        """The variants of a rule, for its platforms and releases; empty if there is no such rule."""
        operator = self.operators.get(rule_id.partition("/")[0])
        rules: list[Claim | Condition] = [*operator.claims, *operator.conditions] if operator else []
        return [rule for rule in rules if rule.rule == rule_id]

    @cached_property
    def measured_releases(self) -> list[str]:
        claims = (claim for operator in self.operators.values() for claim in operator.claims)
        keys = {key for claim in claims for key, level in claim.evidence.items() if at_least(level, "packed")}
        measured = {key.partition("/")[0] for key in keys}
        return [version for version in self.releases if version in measured]

    def nearest_release(self, version: str) -> ThinkerRelease:
        """The recorded release with the closest number; of two equally close, the older."""
        return self.releases.get(version) or self.releases[nearest_version(version, list(self.releases))]


def version_key(version: str) -> tuple[int, ...]:
    match = re.match(r"[vV]?(\d{1,9}(?:\.\d{1,9})*)", version.strip())
    if not match:
        raise UsageError(f"{version!r} is not a release number")
    return (*map(int, match[1].split(".")), 0, 0)[:3]


def nearest_version(version: str, recorded: list[str]) -> str:
    def position(text: str) -> int:
        major, minor, patch = version_key(text)
        return (major * 1000 + minor) * 1000 + patch

    return min(recorded, key=lambda other: (abs(position(other) - position(version)), position(other)))
