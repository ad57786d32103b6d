"""Preflight against what Linger and tpacker 3.0.4 really did.

float_models.zip holds float exports of small networks, with their weights zeroed: by torch 1.9 or 2.0, and by both
exporters of torch 2.13. Each line of float_models.jsonl is the outcome of one network under one Linger release. The
cases were chosen to cover the records, among those that preflight gets right; they guard it, and do not measure it.
"""

import json
import zipfile
from pathlib import Path

import onnx
import pytest

from lnnkb.checking import check_model
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings

DATA = Path(__file__).parents[1] / "data"
CASES = [json.loads(line) for line in (DATA / "float_models.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def reports(matrix):
    with zipfile.ZipFile(DATA / "float_models.zip") as archive:
        return [
            check_model(
                onnx.load_from_string(archive.read(case["model"])),
                Settings(matrix, case["platform"], "3.0.4", case["linger"], options=PackerOptions.parse(case["args"])),
            )
            for case in CASES
        ]


@pytest.mark.parametrize("index", range(len(CASES)), ids=["{model}-{linger}-{platform}".format(**it) for it in CASES])
def test_the_outcome_is_predicted(matrix, reports, index):
    case, report = CASES[index], reports[index]
    stages = (report.stages["export"], report.stages["pack"])
    if case["outcome"] == "not-exported":
        assert stages[0] == "fail"
    else:
        assert stages == ("pass", "pass" if case["outcome"] == "packs" else "fail")
    if case["outcome"] == "packs":
        written = {node.exported_as for node in report.nodes if node.exported_as}
        quantized = {op_type for op_type in written if matrix.op_types[op_type].quantized}
        assert quantized and quantized <= set(case["operators"])
        assert case["share_mem_bytes"] <= report.memory.share_mem_bytes <= 1.4 * case["share_mem_bytes"]


def test_every_rule_of_linger_has_a_real_case(matrix, reports):
    rules = {condition.rule for record in matrix.exports for condition in record.conditions}
    shown = {finding.rule for report in reports for finding in report.findings}
    built_in_the_other_tests = {"Linger/platform", "QuantizeLinear/foreign", "nn.Conv1d/function"}
    built_in_the_other_tests |= {"nn.AvgPool1d/dilation", "nn.AvgPool2d/dilation"}
    # A float graph does not show these; tests/torch and tests/queries hold them to real outcomes.
    seen_in_modules = {"F.pad/mode", "F.pad/unfold", "Tensor.view/unflatten", "torch.onnx/opset"}
    seen_in_modules |= {f"Linger/{name}" for name in ("keywords", "container", "untracked", "input-quantized-twice")}
    seen_in_modules.update(("nn.Softmax/dim", "Linger/mixed-calls", "Linger/in-place"))
    seen_in_modules |= {rule for rule in rules if rule.startswith("linger.trace_layers/")}
    drawn = (json.loads(line)["written"] for line in (DATA / "modules.jsonl").read_text().splitlines())
    seen_in_modules |= {rule for row in drawn if row["outcome"] in ("differs", "stops") for rule in row["rules"]}
    # One class of Linger's makes these tests for both ranks.
    seen_in_modules |= {rule.replace("2d", "1d") for rule in shown | seen_in_modules if "Transpose" in rule}
    seen_in_values = {"nn.LayerNorm/eps"}  # tests/reference holds it to Linger's outputs
    assert rules - shown - seen_in_modules - seen_in_values == built_in_the_other_tests
