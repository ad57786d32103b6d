"""What a check is asked under: platform, releases, sizes and packer options."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lnnkb.engine.options import PackerOptions
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix, nearest_version, version_key
from lnnkb.records.terms import STAGES, Stage


@dataclass(frozen=True)
class Budget:
    """The most that a model may cost. None sets no limit."""

    macs: int | None = None
    share_mem_bytes: int | None = None
    psram_bytes: int | None = None
    psram_buffer_bytes: int | None = None
    """PSRAM without the parameters, which the runtime reads where the package lies."""


@dataclass
class Settings:
    matrix: Matrix
    platform: str | None = None
    """By default the one that the graph states."""
    toolchain: str | None = None
    """By default the installed release, else the newest measured one."""
    linger: str | None = None
    """By default the installed release, else the newest recorded one."""
    input_shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    through: Stage | None = None
    options: PackerOptions = field(default_factory=PackerOptions)
    budget: Budget = field(default_factory=Budget, kw_only=True)
    _targets: dict[str, Target] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if platform := self.platform or self.options.platform:
            self.platform = self.matrix.platform(platform).platform
        if self.through not in (None, *STAGES):
            raise UsageError(f"unknown stage {self.through!r}; the stages are {', '.join(STAGES)}")
        for version in filter(None, (self.toolchain, self.linger)):
            version_key(version)
        if self.options.overruled:
            self.options = self.options.as_read_by_packer(self.matrix.releases[self.release].option_defaults)

    @cached_property
    def asked_release(self) -> str:
        measured = self.matrix.measured_releases or list(self.matrix.releases)
        # Installed from source, most releases call themselves `thinker`.
        installed = (installed_version(name, "tpacker") for name in ("pythinker", "thinker"))
        return self.toolchain or next(filter(None, installed), measured[-1])

    @cached_property
    def release(self) -> str:
        """The recorded release that answers."""
        return self.matrix.nearest_release(self.asked_release).version

    @cached_property
    def asked_linger(self) -> str:
        recorded = [release.version for release in self.matrix.toolchains.linger]
        if not recorded:
            raise UsageError("the matrix records no Linger release, which a float model needs")
        return self.linger or installed_version("linger") or max(recorded, key=version_key)

    @cached_property
    def linger_release(self) -> str:
        """The recorded release that answers for a float model."""
        return nearest_version(self.asked_linger, [release.version for release in self.matrix.toolchains.linger])

    def release_notes(self) -> list[str]:
        notes = [*self.options.notes, self.matrix.releases[self.release].note]
        if self.asked_release.strip().lstrip("vV") != self.release:
            notes.append(f"Warning: Thinker {self.asked_release} has no records; this answer is for {self.release}.")
        if len(self.matrix.roots) > 1:
            notes.append(f"The records in {self.matrix.roots[-1]} overlay the bundled ones.")
        return [" ".join(note.split()) for note in notes if note]

    def target(self, platform: str) -> Target:
        if platform not in self._targets:
            self._targets[platform] = Target(self.matrix, platform, self.release, self.options)
        return self._targets[platform]


def installed_version(distribution: str, program: str | None = None) -> str | None:
    """The version in this environment, or in that of the program on PATH. Nothing is imported or run."""
    folders = [Path(entry) for entry in sys.path if entry]
    for entry in os.get_exec_path() if program else ():
        if os.access(Path(entry, str(program)), os.X_OK):
            folders += Path(entry).parent.glob("lib/python*/site-packages")
            break
    for folder in folders:
        names = os.listdir(folder) if folder.is_dir() and os.access(folder, os.R_OK) else ()  # noqa: PTH208
        for name in names:
            stem, _, kind = name.rpartition(".")
            found, _, version = stem.partition("-")
            if found == distribution and kind in ("dist-info", "egg-info", "egg") and version[:1].isdigit():
                points = folder / name / ("EGG-INFO" if kind == "egg" else "") / "entry_points.txt"
                # An unrelated distribution may have the same name; it would not provide the program.
                if not program or not points.is_file() or program.encode() in points.read_bytes():
                    return version.partition("-")[0]
    return None
