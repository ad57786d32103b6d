"""The overlay as it takes shape: what has been found so far, as records."""

from __future__ import annotations

import io
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ruamel.yaml import YAML

from lnnkb.errors import UsageError
from lnnkb.evidence.examine import Measurement
from lnnkb.evidence.jobs import Job, Ledger
from lnnkb.evidence.store import store
from lnnkb.evidence.survey.journal import JOURNAL
from lnnkb.files import is_clutter, real_path, write_atomically
from lnnkb.records.location import is_bundled
from lnnkb.records.matrix import Matrix, nearest_version
from lnnkb.records.models.evidence import ToolIdentity
from lnnkb.records.models.operator import Condition
from lnnkb.records.terms import FORMAT_VERSION, GRAPH, Stage

DifferenceKind = Literal["as-recorded", "moved", "reworded", "unexplained", "memory"]
_UNEXPLAINED = "Your toolchain did not behave as any recorded release does here, so nothing is known of this node."
_MEMORY_MARGIN = 2
_KEPT = (
    *("extends", "like", "repository", "default_platform", "option_defaults"),
    *("config_file", "messages", "passes", "shipped_in"),
)
"""Of a recorded release that is measured under its own name."""


@dataclass(frozen=True)
class Difference:
    kind: DifferenceKind
    subject: str
    platform: str
    """Empty for all."""
    detail: str


def starting_point(matrix: Matrix, stated: str) -> str:
    """The release's own records, even if they were only read; else the nearest measured ones."""
    recorded = next((name for name in (stated, stated.partition("+")[0]) if name in matrix.releases), None)
    return recorded or nearest_version(stated, matrix.measured_releases or [*matrix.releases])


def check_destination(folder: Path, matrix: Matrix) -> None:
    if any(real_path(folder).is_relative_to(real_path(root)) for root in matrix.roots):
        raise UsageError(f"--out-dir {folder} lies inside the matrix; name a folder outside it")
    is_free = folder.is_dir() and all(is_clutter(path.relative_to(folder)) for path in folder.iterdir())
    if folder.exists() and not is_free and not (folder / JOURNAL).is_file():
        raise UsageError(f"--out-dir {folder} is neither empty nor one that this command wrote before")


class GrowingOverlay:
    def __init__(self, given: Matrix, name: str, base: str, commit: str, folder: Path) -> None:
        """`folder` is scratch space. It starts with whatever records of `given` are not the bundled ones."""
        self.name, self.folder = name, folder
        self.differences: list[Difference] = []
        self._conditions: dict[str, list[dict[str, Any]]] = defaultdict(list)
        model = given.releases[base]
        self._release: dict[str, Any] = {"version": name, "extends": base, "like": model.like or base}
        if base == name:
            self._release |= {key: getattr(model, key) for key in _KEPT}
            self._release["install"] = model.install and vars(model.install)
        self._release |= {"status": "measured", "commit": commit, "as_in": {}, "constants": {}, "departures": []}
        for file, source in given.files.items():
            if not is_bundled(source):
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / file)

    def matrix(self) -> Matrix:
        self._write(f"releases/{self.name}.yaml", {key: value for key, value in self._release.items() if value})
        for operator, conditions in self._conditions.items():
            self._write(f"runtime/{self.name}/{operator}.yaml", {"operator": operator, "conditions": conditions})
        return Matrix(self.folder)

    def publish(
        self, ledger: Ledger, measurements: Sequence[Measurement], tools: list[ToolIdentity], folder: Path
    ) -> None:
        """Add the evidence, and replace what an earlier run left in `folder`."""
        store(ledger, measurements, tools)
        files = {path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file()}
        for file in sorted(files):
            write_atomically(folder / file, (self.folder / file).read_bytes())
        for path in (folder / "runtime" / self.name).glob("*.yaml"):
            if path.relative_to(folder) not in files:
                path.unlink()

    def _write(self, file: str, record: dict[str, Any]) -> None:
        yaml, text = YAML(typ="safe", pure=True), io.StringIO()
        yaml.sort_base_mapping_type_on_output, yaml.width = False, 120  # type: ignore[assignment]
        yaml.default_flow_style = False  # a pattern may hold a colon, which a flow mapping would need quoted
        yaml.representer.ignore_aliases = lambda _: True
        yaml.dump({"format_version": FORMAT_VERSION, **record}, text)
        write_atomically(self.folder / file, text.getvalue())

    def follow(self, subject: str, release: str) -> None:
        """An operator or a rule is as in another release."""
        self._release["as_in"][subject] = release
        self.differences.append(Difference("as-recorded", subject, "", release))

    def set_constant(self, platform: str, name: str, old: int, new: int) -> None:
        self._release["constants"].setdefault(platform, {})[name.partition(".")[2]] = new
        self.differences.append(Difference("moved", name.partition(".")[2], platform, f"{old} → {new}"))

    def change(self, job: Job, kind: DifferenceKind | None, detail: str, **fields: Any) -> None:
        """Give the job's form of the rule other fields."""
        form = {"rule": job.rule.rule, "platform": job.platform} | ({"when": job.rule.when} if job.rule.when else {})
        self._release["departures"].append({**form, "change": fields})
        self.differences += [Difference(kind, job.rule.rule, job.platform, detail)] if kind else []

    def leave_open(self, job: Job, detail: str) -> None:
        """Only tell of it: the contradicting observation is itself what makes the claim count for nothing."""
        self.differences.append(Difference("unexplained", job.rule.rule, job.platform, detail))

    def stop_probing(self, job: Job) -> None:
        probes = {"only": "neither", "because": "Its probes do not show this rule on your toolchain."}
        self.change(job, None, "", probes=probes)

    def doubt(self, job: Job, stage: Stage, holds: str = "False", says: str = _UNEXPLAINED) -> None:
        """Leave a stage unknown for the nodes that the job's rule picks, unless they meet `holds`."""
        rule = job.rule
        moment = {"before": rule.before} if isinstance(rule, Condition) and rule.before else {"graph": rule.graph}
        condition = {"id": f"{rule.id}-unmeasured", "platforms": [job.platform], "stage": stage, "when": rule.when}
        self._add(rule.rule.partition("/")[0], {**condition, **moment, "holds": holds, "says": says})

    def doubt_memory(self, platform: str, operators: list[str]) -> None:
        """An unexplained figure matters only to a model that comes near the end of the memory."""
        condition = {
            "id": "share-mem-unmeasured",
            "platforms": [platform],
            "graph": "rewritten",
            "when": f"any(name in {operators!r} for name in graph.operators)",
            "holds": f"graph.share_mem_bytes * {_MEMORY_MARGIN} <= min(target.share_mem_bytes, options.ramsize)",
            "says": f"Your packer plans some operators in its own way, so at most 1/{_MEMORY_MARGIN} of the shared "
            "memory may be needed by lnnkb's plan.",
        }
        self._add(GRAPH, condition)
        self.differences.append(Difference("memory", ", ".join(operators), platform, "planned otherwise"))

    def _add(self, operator: str, condition: dict[str, Any]) -> None:
        condition |= {"thinker": f"==={self.name}", "violation": "unknown", "shows": []}
        condition["advice"] = "Run the model with `lnnkb gate` to find out."
        if condition not in self._conditions[operator]:
            self._conditions[operator].append(condition)
