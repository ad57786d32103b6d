"""What a matrix says of real exports. verdicts.json is this script's output for version 0.1.0 and its own matrix."""

import json
import sys
from collections import Counter
from pathlib import Path

import lnnkb

DATA = Path(__file__).parents[1] / "data"
MODELS = ("layer_conv2d.arcs", "resnet_stem7.arcs", "dscnn_k3.venus", "layer_conv2d_group2.arcs")


def levels(matrix):
    rules = [rule for operator in matrix.operators.values() for rule in operator.rules]
    rules += [trial for repair in matrix.repairs for trial in repair.trials]
    return sorted((rule.rule, rule.when, *item) for rule in rules for item in rule.evidence.items())


def answers(matrix):
    found = {}
    for release in matrix.measured_releases:
        for name in MODELS:
            report = lnnkb.check(DATA / f"{name}.onnx", toolchain=release, matrix=matrix)
            stages = " ".join(report.stages.values())
            found[f"{name} on {release}"] = f"{report.verdict} ({stages}), {report.memory.share_mem_bytes} bytes"
    return found


def verdicts(matrix):
    return {"answers": answers(matrix), "levels": Counter(level for *_, level in levels(matrix))}


if __name__ == "__main__":
    json.dump(verdicts(lnnkb.Matrix()), sys.stdout, indent=1)
