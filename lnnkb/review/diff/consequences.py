"""What follows from a change: the rules to measure again, and the models whose verdict flips."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lnnkb.checking import report_for
from lnnkb.engine.report import Report
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import GRAPH, NODE
from lnnkb.review.diff.change import Change


@dataclass(frozen=True)
class Flip:
    model: str
    platform: str | None
    old: str
    new: str
    lifted: list[str]
    """Rules that the model broke, and no longer does."""
    raised: list[str]
    missing: list[str]
    """Why the new verdict is `unknown` or `error`."""


def touched_rules(changes: Sequence[Change], matrix: Matrix, release: str) -> list[str]:
    """Arguments for `lnnkb verify`.

    It compares lnnkb's own verdict on each probe too, so an edit reaches further than the evidence that it makes
    stale: to every probe of its operator, and from a record that all operators depend on, to every probe.
    """
    probed: dict[str, set[str]] = {}
    for name, operator in matrix.operators.items():
        for rule in operator.rules:
            if any(rule.is_probed_on(release, platform) for platform in rule.platforms):
                probed.setdefault(name, set()).add(rule.rule)
    repairs = {
        record.file for record in matrix.repairs if any(key.startswith(f"{release}/") for key in record.evidence)
    }
    touched = set()
    for change in (it for it in changes if it.kind != "reworded" and release in it.releases):
        owner = change.subject.partition("/")[0]
        if owner == "repairs":
            touched |= {f"{change.subject}.yaml"} & repairs
        elif change.kind in ("evidence", "probes") and change.subject != owner:
            touched |= {change.subject} & probed.get(owner, set())
        elif owner in (GRAPH, NODE, "platforms", "rewrites", "toolchains", "releases"):
            return ["*"]
        else:
            touched |= {owner} & probed.keys()
    return sorted(rule for rule in touched if rule in probed or rule.partition("/")[0] not in touched)


def model_files(paths: Iterable[Path]) -> list[str]:
    files: list[Path] = []
    for path in paths:
        found = sorted(it for it in path.rglob("*") if it.suffix.lower() == ".onnx") if path.is_dir() else [path]
        if not (found and path.exists()):
            raise UsageError(f"there is no model at {path}")
        files += found
    return list(dict.fromkeys(map(str, files)))


def judged(models: Sequence[str], old: Settings | None, new: Settings | None) -> Iterator[tuple[Report, Report]]:
    """A side without settings lacks the platform."""
    for model in models:
        before, after = (
            report_for(model, side) if side else Report(model, None, "", "error", error="no such platform")
            for side in (old, new)
        )
        yield before, after


def flip(old: Report, new: Report) -> Flip | None:
    if old.verdict == new.verdict:
        return None
    before, after = ({finding.rule for finding in report.errors() if not report.error} for report in (old, new))
    missing = [new.error] if new.error else new.missing[:1] if new.verdict == "unknown" else []
    platform = new.platform or old.platform
    return Flip(new.model, platform, old.verdict, new.verdict, sorted(before - after), sorted(after - before), missing)
