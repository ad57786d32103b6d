"""The matrix as its readers see it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from lnnkb.errors import UsageError
from lnnkb.records.cache import compiled_parts
from lnnkb.records.location import matrix_files, matrix_roots
from lnnkb.records.packing import OPERATORS, to_file, unpack
from lnnkb.records.terms import GRAPH, NODE, UNRECORDED

if TYPE_CHECKING:
    from lnnkb.records.models.adaptation import Adaptation
    from lnnkb.records.models.architecture import Architecture
    from lnnkb.records.models.base import Record
    from lnnkb.records.models.block import Block
    from lnnkb.records.models.chip import Chip, Sdk, Sighting
    from lnnkb.records.models.confusable import Confusable
    from lnnkb.records.models.diagnostic import Diagnostics
    from lnnkb.records.models.discrepancy import Discrepancies
    from lnnkb.records.models.evidence import Evidence
    from lnnkb.records.models.export import Export
    from lnnkb.records.models.layer import Family
    from lnnkb.records.models.operator import Claim, Condition, Operator
    from lnnkb.records.models.platform import Platform
    from lnnkb.records.models.release import Release, Toolchains
    from lnnkb.records.models.repair import Repair
    from lnnkb.records.models.rewrite import Rewrite
    from lnnkb.records.models.timing import Timing

R = TypeVar("R", bound="Record")


class Operators(Mapping[str, "Operator"]):
    """Each record is unpacked when it is first asked for: a model uses a dozen of the two hundred."""

    def __init__(self, owners: dict[str, str], part: Callable[[str], Operator]) -> None:
        self._owners, self._part = owners, part

    def __getitem__(self, name: str) -> Operator:
        return self._part(f"{OPERATORS}/{self._owners[name]}")

    def __contains__(self, name: object) -> bool:
        return name in self._owners

    def __iter__(self) -> Iterator[str]:
        return iter(self._owners)

    def __len__(self) -> int:
        return len(self._owners)

    def __or__(self, other: Mapping[str, Operator]) -> dict[str, Operator]:
        return {**self, **other}


class Matrix:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        """The bundled matrix, a whole other one, or the bundled one under an overlay."""
        self.roots: list[Path] = matrix_roots(folder)
        self._packed = compiled_parts(self.roots)
        self._unpacked: dict[str, Any] = {}

    @cached_property
    def files(self) -> dict[str, Path]:
        return matrix_files(self.roots)

    def compiled(self) -> bytes:
        """In the form that an installed copy ships."""
        return to_file("", self._packed)

    def _part(self, name: str) -> Any:
        if name not in self._unpacked:
            self._unpacked[name] = unpack(self._packed[name]) if name in self._packed else []
        return self._unpacked[name]

    @overload
    def records(self, kind: type[R]) -> list[R]: ...
    @overload
    def records(self, kind: str) -> list[Any]: ...
    def records(self, kind: type[Record] | str) -> list[Any]:
        """The records of one type, or of one folder such as `"repairs"`, in the order of their paths."""
        from lnnkb.records.kinds import KINDS

        return self._records((KINDS[kind].model if isinstance(kind, str) else kind).__name__)

    def _records(self, kind: str) -> list[Any]:
        """By the type's name, which spares a command the import of the types that it does not read."""
        records: list[Any] = list(self.operators.values()) if kind == OPERATORS else self._part(kind)
        return records

    @cached_property
    def toolchains(self) -> Toolchains:
        record: Toolchains = self._records("Toolchains")[0]
        return record

    @cached_property
    def releases(self) -> dict[str, Release]:
        """Oldest first."""
        return {release.version: release for release in self.toolchains.thinker}

    @cached_property
    def platforms(self) -> dict[str, Platform]:
        return {record.platform: record for record in self._records("Platform")}

    @cached_property
    def operators(self) -> Operators:
        """Includes the records Graph, Node and Unrecorded."""
        return Operators({name: name for name in self._part(OPERATORS)}, self._part)

    @cached_property
    def op_types(self) -> Operators:
        """Each operator under every type name that a file may give it."""
        real = {name: others for name, others in self._part(OPERATORS).items() if name not in (GRAPH, NODE, UNRECORDED)}
        spellings = {other: name for name, others in real.items() for other in others}
        return Operators(spellings | {name: name for name in real}, self._part)

    @cached_property
    def rewrites(self) -> list[Rewrite]:
        return sorted(self._records("Rewrite"), key=lambda record: record.order)

    @property
    def repairs(self) -> list[Repair]:
        return self._records("Repair")

    @property
    def adaptations(self) -> list[Adaptation]:
        return self._records("Adaptation")

    @property
    def exports(self) -> list[Export]:
        return self._records("Export")

    @property
    def confusables(self) -> list[Confusable]:
        return self._records("Confusable")

    @property
    def blocks(self) -> list[Block]:
        return self._records("Block")

    @property
    def families(self) -> list[Architecture]:
        return self._records("Architecture")

    @property
    def layers(self) -> list[Family]:
        return self._records("Family")

    @property
    def diagnostics(self) -> list[Diagnostics]:
        return self._records("Diagnostics")

    @property
    def discrepancies(self) -> list[Discrepancies]:
        return self._records("Discrepancies")

    @property
    def evidence(self) -> list[Evidence]:
        return self._records("Evidence")

    @property
    def sightings(self) -> list[Sighting]:
        return self._records("Sighting")

    @cached_property
    def timings(self) -> dict[str, Timing]:
        """By platform. Not every platform has one."""
        return {record.platform: record for record in self._records("Timing")}

    @cached_property
    def parts(self) -> dict[str, Chip]:
        """By each form of the number."""
        chips = (chip for series in self._records("Series") for chip in series.parts)
        return {number: chip for chip in chips for number in (chip.part, *chip.also)}

    @cached_property
    def sdks(self) -> dict[str, Sdk]:
        return {sdk.sdk: sdk for series in self._records("Series") for sdk in series.sdks}

    def part(self, name: str) -> Chip | None:
        """None for any name but a part number."""
        return None if name.lower() in self.platforms else self.parts.get(name.strip().upper())

    def platform(self, name: str) -> Platform:
        """By its own name, its series or a part number: `LS26` and `LS2684` are both arcs."""
        asked = name.strip().lower()
        for record in self.platforms.values():
            if asked in (record.platform, *map(str.lower, record.chips)):
                return record
        if (chip := self.part(name)) and chip.npu:
            return self.platforms[chip.platform]
        if chip:
            usable = self._parts_with_npu(chip.platform)
            raise UsageError(f"{chip.part} has no NPU, so Thinker runs no model on it; these parts have one: {usable}")
        for record in self.platforms.values():
            if asked.startswith(tuple(map(str.lower, record.chips))):
                raise UsageError(
                    f"the part {name!r} has no record, and parts of one series differ in PSRAM and in having an NPU. "
                    f"Give one of {self._parts_with_npu(record.platform)}; or give {record.platform} with --max-psram"
                )
        known = ", ".join(record.title for record in self.platforms.values())
        raise UsageError(f"unknown platform {name!r}; the platforms are {known}")

    def _parts_with_npu(self, platform: str) -> str:
        chips = (chip for chip in self.parts.values() if chip.npu and chip.platform == platform)
        return ", ".join(dict.fromkeys(chip.part for chip in chips)) or "none"

    def rules(self, rule_id: str) -> list[Claim | Condition]:
        """The variants of a rule, for its platforms and releases; empty if there is no such rule."""
        operator = self.operators.get(rule_id.partition("/")[0])
        rules: list[Claim | Condition] = [*operator.claims, *operator.conditions] if operator else []
        return [rule for rule in rules if rule.rule == rule_id]

    @cached_property
    def measured_releases(self) -> list[str]:
        return [version for version, release in self.releases.items() if release.status == "measured"]

    @cached_property
    def default_release(self) -> str:
        """The newest that was measured."""
        return (self.measured_releases or list(self.releases))[-1]

    def release_of_packer(self, digest: str, stated: str | None) -> str | None:
        """The release that was measured with this very source, else the stated one. One release states another's."""
        measured = [name for name, release in self.releases.items() if digest in release.packers]
        return measured[-1] if measured else stated

    def may_be_packer_of(self, release: str, digest: str, stated: str | None) -> bool:
        """A packer that was measured is known for sure. Of any other, only what it calls itself can speak against."""
        if measured := [name for name, record in self.releases.items() if digest in record.packers]:
            return version_key(release) in map(version_key, measured)
        usual = self.releases[release].packers_state if release in self.releases else []
        return not stated or version_key(stated) in map(version_key, (release, *usual))

    @cached_property
    def firmware_advice(self) -> str:
        shipped = [f"; {record.shipped_in} ships {name}" for name, record in self.releases.items() if record.shipped_in]
        return f"The release must be that of the Thinker runtime in your firmware{''.join(shipped)}."

    def lineage(self, version: str) -> list[str]:
        """The release, the one that it extends, and so on."""
        extends = self.releases[version].extends
        return [version, *(self.lineage(extends) if extends else ())]

    def release(self, version: str) -> Release:
        if version not in self.releases:
            raise UsageError(f"Thinker {version} is not recorded; the releases are {', '.join(self.releases)}")
        return self.releases[version]

    def nearest_release(self, version: str) -> Release:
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
