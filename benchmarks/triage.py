"""How often triage finds the labelled cause of a log, and the node of a model that the real packer refuses.

python benchmarks/triage.py --logs DIR --exports DIR
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain.environment import open_packer
from lnnkb.triage.causes import triage
from lnnkb.triage.events import shell_status
from lnnkb.triage.locate import Subject
from lnnkb.triage.logs import Log, read_log

FLOORS = {
    "first cause agrees": 90,
    "good run has no hypothesis": 100,
    "failed run is not ok": 100,
    "refusal is recognised": 95,
    "node named": 95,
}
Result = tuple[str, str, bool]
"""A measure, the file, and whether it counts as right."""


def manifest(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text("utf-8").splitlines()]


def on_logs(folder: Path, matrix: Matrix) -> Iterator[Result]:
    for entry in manifest(folder):
        name = entry["log"]
        result = triage([Log(name, read_log(str(folder / name)), entry["tool"], entry["exit_code"])], Settings(matrix))
        if entry["true_cause"] == "none":
            yield "good run has no hypothesis", name, not result.hypotheses and result.diagnostic is None
        else:
            yield "failed run is not ok", name, result.outcome != "ok"
        if entry["decidable"]:
            cause = result.hypotheses[0].cause if result.hypotheses else "none" if result.outcome == "ok" else None
            yield "first cause agrees", name, cause == entry["true_cause"]


def on_exports(folder: Path, matrix: Matrix) -> Iterator[Result]:
    with open_packer(matrix) as packer:
        for entry in (it for it in manifest(folder) if it["packs"] is False):
            name = entry["model"]
            packed = packer.pack(folder / name, entry["platform"], entry["args"], timeout=20)
            settings = Settings(matrix, entry["platform"], options=PackerOptions.parse(entry["args"]))
            log = Log(name, packed.log, "tpacker", shell_status(packed.exit_code))
            result = triage([log], settings, Subject(folder / name, settings))
            yield "refusal is recognised", name, result.outcome == "failed"
            if entry["node"]:
                yield "node named", name, any(entry["node"] in (it.node, *it.affects) for it in result.hypotheses[:1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=Path, help="logs with a manifest.jsonl of their causes")
    parser.add_argument("--exports", type=Path, help="models with a manifest.jsonl of the packer's verdicts")
    given, matrix = parser.parse_args(), Matrix()
    results = [*(on_logs(given.logs, matrix) if given.logs else ())]
    results += on_exports(given.exports, matrix) if given.exports else ()
    passed = bool(results)
    for measure, floor in FLOORS.items():
        if outcomes := [(name, right) for kind, name, right in results if kind == measure]:
            missed = [name for name, right in outcomes if not right]
            right = len(outcomes) - len(missed)
            print(f"{measure}: {right}/{len(outcomes)} (at least {floor}%)", *missed, sep="\n  missed: ")
            passed &= 100 * right >= floor * len(outcomes)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
