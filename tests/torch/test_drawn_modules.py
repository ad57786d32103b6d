"""`check` and `adapt` against what the real Linger made of drawn modules. benchmarks/modules.py writes the file."""

import json
from pathlib import Path

import pytest

import lnnkb.torch
from benchmarks.drawn_modules import UNCLAMPED, build, objections, sample

ROWS = [json.loads(line) for line in (Path(__file__).parents[1] / "data" / "modules.jsonl").read_text().splitlines()]


def name_of(row):
    return "+".join(row["written"]["rules"] or row["changes"] or ["unchanged"])


@pytest.mark.parametrize("row", ROWS, ids=name_of)
def test_what_linger_did_is_foreseen_and_mended(matrix, assert_same, row):
    model, example, written = build(row["module"]), sample(1), row["written"]
    asked = {"linger": row["linger"], "toolchain": row["toolchain"], "config": UNCLAMPED, "matrix": matrix}
    if written["outcome"] in ("differs", "stops"):
        report = lnnkb.torch.check(model, example, row["platform"], **asked)
        assert written["rules"] and set(written["rules"]) <= set(objections(report))
        assert report.verdict != "supported"
    if row.get("adapted", written) == {"outcome": "same", "rules": []}:
        adapted = lnnkb.torch.adapt(model, example, row["platform"], **asked)
        assert {change.adaptation for change in adapted.changes} == set(row["changes"])
        assert not objections(adapted.report)
        assert_same(model, adapted.model, sample(1))
