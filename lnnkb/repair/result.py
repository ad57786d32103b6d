"""What `fix` did. Its JSON form is a stable contract: fields may be added, never removed."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.costs.profile import Totals
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.report import FORMAT_VERSION, Finding, Report, as_json
from lnnkb.errors import UsageError
from lnnkb.files import real_path, write_atomically
from lnnkb.records.terms import Level

if TYPE_CHECKING:
    from onnx import ModelProto


@dataclass(slots=True)
class Applied:
    repair: str
    grade: str
    summary: str
    rules: list[str]
    """The rules that it was applied for."""
    nodes: list[str]
    """As the original names them."""
    evidence: Level
    """Of the repair's probes on this platform."""
    error: str = ""
    cost: str = ""
    added_ms: float | None = None
    """By how much it lengthens the estimated time of a call. None on a platform without a cycle model."""


@dataclass(slots=True)
class NotApplied:
    repair: str
    rule: str
    node: str | None
    reason: str


@dataclass(slots=True)
class Mending:
    """How `lnnkb fix` makes a predicted export work."""

    repairs: list[str]
    approximate: bool
    """Whether it needs `--approximate`."""
    costs: list[str]
    tpacker_args: list[str]


@dataclass(slots=True)
class Comparison:
    """Both models in the reference arithmetic, on one seeded random input."""

    largest_difference: float | None
    """In real units of the outputs; None if they could not be compared."""
    agrees: bool | None
    """Whether the outputs are the same, step for step."""
    obstacle: str = ""


@dataclass(slots=True)
class CostChange:
    """The original under the options that were given, and the repaired model under its own."""

    before: Totals
    after: Totals


@dataclass
class Fix:
    model: ModelProto = field(repr=False)
    options: PackerOptions
    report: Report
    """Of the repaired model under those options."""
    applied: list[Applied] = field(default_factory=list)
    declined: list[NotApplied] = field(default_factory=list)
    comparison: Comparison | None = None
    """None where the graph is unchanged."""
    notes: list[str] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)
    """The files of the original, which `save` never writes to."""
    cost: CostChange | None = None
    """None where nothing was applied."""

    @property
    def tpacker_args(self) -> list[str]:
        """Every option but -g, -o, -p and -d."""
        return self.options.arguments()

    @property
    def remaining(self) -> list[Finding]:
        return self.report.findings

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Raises UsageError rather than replace the original, or without `force` any file of other content."""
        path, content = Path(path), self.model.SerializeToString()
        check_destination(path, self.sources)
        if path.exists() and path.stat().st_size == len(content) and path.read_bytes() == content:
            return
        if path.exists() and not force:
            raise UsageError(f"{path} exists and holds something else; name another file, or pass --force")
        try:
            write_atomically(real_path(path), content)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None

    def to_json(self) -> dict[str, Any]:
        shown = ("applied", "tpacker_args", "remaining", "declined", "comparison", "notes", "cost")
        of_report = ("platform", "toolchain", "verdict", "stages", "memory")
        return {
            "format_version": FORMAT_VERSION,
            **{name: as_json(getattr(self, name)) for name in shown},
            **{name: as_json(getattr(self.report, name)) for name in of_report},
        }


def check_destination(path: Path, sources: list[Path]) -> None:
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is {'a folder' if path.is_dir() else 'not a regular file'}; name the file to write")
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise UsageError(f"{path} belongs to the original model, which is never changed; name another file")
