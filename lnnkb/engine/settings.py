"""What a check is asked under: platform, releases, sizes and packer options."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from lnnkb.engine.linger_config import LingerConfig
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.graph.model import Graph
from lnnkb.installed import InstalledPacker, installed_packer, installed_version, remembered_packer
from lnnkb.records.matrix import Matrix, nearest_version, version_key
from lnnkb.records.terms import STAGES, Stage

if TYPE_CHECKING:
    from lnnkb.records.models.chip import Chip

TOOLCHAIN_SETTING = "LNNKB_TOOLCHAIN"


@dataclass(frozen=True)
class Budget:
    """The most that a model may cost. None sets no limit."""

    macs: int | None = None
    share_mem_bytes: int | None = None
    psram_bytes: int | None = None
    psram_buffer_bytes: int | None = None
    """PSRAM without the parameters, which the runtime reads where the package lies."""
    seconds: float | None = None
    """For one call."""
    measured_seconds: float | None = None
    """No limit, but what a call took on the chip. It is held to `seconds` in place of the estimate."""

    def within_sample(self, name: str, matrix: Matrix) -> "Budget":
        """With the pools of an SDK's sample, where it sets no limit of its own."""
        if not (sdk := matrix.sdks.get(name.strip().lower())):
            raise UsageError(f"there is no budget {name!r}; the recorded ones are {', '.join(matrix.sdks) or 'none'}")
        sizes = ("share_mem_bytes", "psram_buffer_bytes")
        return replace(self, **{size: getattr(sdk, size) for size in sizes if getattr(self, size) is None})


@dataclass
class Settings:
    matrix: Matrix
    platform: str | None = None
    """By default the one that the graph states."""
    toolchain: str | None = None
    """By default LNNKB_TOOLCHAIN, else the model's, else the installed packer's, else the newest measured one."""
    linger: str | None = None
    """By default the installed release, else the newest that has been run."""
    input_shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    through: Stage | None = None
    options: PackerOptions = field(default_factory=PackerOptions)
    budget: Budget = field(default_factory=Budget, kw_only=True)
    linger_config: LingerConfig = field(default_factory=LingerConfig, kw_only=True)
    states: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """By an input's name, the output that is fed back into it. By default those that the file states."""
    part: "Chip | None" = field(default=None, kw_only=True)
    """The chip itself, where `platform` was given as a part number."""
    repaired_for: str = field(default="", kw_only=True)
    """The release that the model at hand was repaired for. See `for_model`."""
    packer: InstalledPacker | None = field(default=None, kw_only=True)
    """The one that will run. By default the installed one."""
    _targets: dict[str, Target] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if platform := self.platform or self.options.platform:
            self.platform = self.matrix.platform(platform).platform
            earlier = self.part if self.part and self.part.platform == self.platform else None
            self.part = self.matrix.part(platform) or earlier
        if self.through not in (None, *STAGES):
            raise UsageError(f"unknown stage {self.through!r}; the stages are {', '.join(STAGES)}")
        for version in filter(None, (self.toolchain, self.linger)):
            version_key(version)
        if self.options.disputed:
            self.options = self.options.as_read_by_packer(self.matrix.releases[self.release])

    @property
    def chip(self) -> str | None:
        """The part number if one was given, else the platform."""
        return self.part.part if self.part else self.platform

    def for_model(self, graph: Graph) -> "Settings":
        return self if graph.repaired_for == self.repaired_for else replace(self, repaired_for=graph.repaired_for)

    @cached_property
    def _installed(self) -> InstalledPacker | None:
        # Where the release is named, the packer decides no verdict, but only a warning.
        return self.packer or (remembered_packer() if self._named_release else installed_packer())

    @property
    def _installed_release(self) -> str | None:
        packer = self._installed
        return self.matrix.release_of_packer(packer.digest, packer.stated) if packer else None

    @property
    def _named_release(self) -> str | None:
        return self.toolchain or os.environ.get(TOOLCHAIN_SETTING)

    @property
    def is_release_assumed(self) -> bool:
        """Whether nothing says which release the user has."""
        return not (self._named_release or self.repaired_for or self._installed_release)

    @cached_property
    def asked_release(self) -> str:
        asked = self._named_release or self.repaired_for or self._installed_release or self.matrix.default_release
        return asked.strip().lstrip("vV")

    @cached_property
    def release(self) -> str:
        """The recorded release that answers, or whose findings are shown as warnings."""
        return self.matrix.nearest_release(self.asked_release).version

    @cached_property
    def asked_linger(self) -> str:
        recorded = [release.version for release in self.matrix.toolchains.linger]
        if not recorded:
            raise UsageError("the matrix records no Linger release, which a float model needs")
        tried = [release.version for release in self.matrix.toolchains.linger if not release.only_read]
        return self.linger or installed_version("linger") or max(tried or recorded, key=version_key)

    @cached_property
    def linger_release(self) -> str:
        """The recorded release that answers for a float model."""
        return nearest_version(self.asked_linger, [release.version for release in self.matrix.toolchains.linger])

    def release_notes(self) -> list[str]:
        recorded = self.matrix.releases[self.release]
        notes = [*(self.options.disputed.notes(recorded) if self.options.disputed else ()), recorded.note]
        if self.asked_release != self.release:
            notes.append(
                f"Warning: Thinker {self.asked_release} has no records, so no stage can pass. The warnings are what "
                f"{self.release} would say. `lnnkb toolchain measure` records your own."
            )
        notes += self.toolchain_warnings()
        if len(self.matrix.roots) > 1:
            notes.append(f"The records in {self.matrix.roots[-1]} overlay the bundled ones.")
        return [" ".join(note.split()) for note in notes if note]

    def toolchain_warnings(self) -> list[str]:
        """Where the model or the packer is not of the release that answers."""
        packer, release, warnings = self._installed, self.asked_release, []
        if self.repaired_for and version_key(self.repaired_for) != version_key(release):
            warnings.append(f"This model was repaired for Thinker {self.repaired_for}, and not for {release}.")
        if not packer or release != self.release:
            return [f"Warning: {warning}" for warning in warnings]
        measured = self.matrix.releases[release].packers
        if not self.matrix.may_be_packer_of(release, packer.digest, packer.stated):
            if self.repaired_for == release:
                warnings.append(
                    f"This model was repaired for Thinker {release}, but the packer from {packer.origin} is "
                    f"{self._installed_release}. Pack it with {release}, or run `lnnkb fix` again with --toolchain."
                )
        elif not self._installed_release and not self._named_release:
            warnings.append(f"The release of the packer from {packer.origin} cannot be told; name it with --toolchain.")
        elif packer.stated and packer.digest and measured and packer.digest not in measured:
            warnings.append(
                f"The packer from {packer.origin} calls itself {packer.stated}, but its source differs from the "
                f"{release} that was measured. `lnnkb toolchain measure` shows whether that matters."
            )
        return [f"Warning: {warning}" for warning in warnings]

    def target(self, platform: str) -> Target:
        if platform not in self._targets:
            # Not before: until a model is at hand, the release may still change.
            if self.options.disputed:
                self.options.disputed.check(self.matrix.releases[self.release])
            self._targets[platform] = Target(self.matrix, platform, self.release, self.options, self.asked_release)
        return self._targets[platform]
