import json
import re

import pytest

import lnnkb
from lnnkb.errors import ModelError
from lnnkb.evidence import measure

RULE = "SoftmaxInt/length"
FILE = "operators/SoftmaxInt.yaml"


def snapshot(folder):
    return {path: path.read_bytes() for path in (folder / "evidence").rglob("*.json")}


def forget(folder, release):
    path = folder / "evidence/operators/Relu.json"
    evidence = json.loads(path.read_text())
    for line in evidence["observations"]:
        line["releases"] = [other for other in line["releases"] if other != release]
    path.write_text(json.dumps(evidence))


def test_a_probe_that_gives_a_type_which_onnx_lacks_is_a_fault_of_the_record(probe):
    with pytest.raises(lnnkb.RecordError, match="int1, which ONNX lacks"):
        probe("LinearInt", o_bits=1)


def test_a_changed_limit_changes_the_answer_and_fails_verify(run, packer, edit, probe, matrix):
    model = probe("SoftmaxInt", F=3000).model
    assert lnnkb.check(model, matrix=matrix).stages["pack"] == "fail"
    folder = edit(FILE, "length <= constants.softmax_length", "length <= 4096")
    report = lnnkb.check(model, matrix=lnnkb.Matrix(folder))
    assert report.stages["pack"] == "unknown" and "stale" in report.missing[0]
    before = snapshot(folder)
    result = run("verify", RULE, "--check", "--matrix", folder)
    assert result.exit_code == 1 and "does not flag the rejecting probe" in result.stdout and "stale" in result.stdout
    assert snapshot(folder) == before


def test_a_refusal_for_another_reason_does_not_count(run, packer, edit):
    folder = edit(FILE, "Exceed softmax limit", "Some other reason")
    result = run("verify", RULE, "-p", "arcs", "--matrix", folder)
    assert result.exit_code == 1 and "does not fail for the reason" in result.stdout
    assert lnnkb.Matrix(folder).rules(RULE)[0].evidence["3.0.4/arcs"] == "contradicted"


def test_rewording_makes_nothing_stale(edit):
    folder = edit(FILE, "End the model at the logits", "Stop at the logits")
    assert lnnkb.Matrix(folder).rules(RULE)[0].evidence["3.0.4/arcs"] == "packed"


def test_verify_writes_the_evidence_that_is_committed(run, packer, matrix_copy):
    before = snapshot(matrix_copy)
    forget(matrix_copy, "3.0.4")
    assert "missing" in run("verify", "operators/Relu.yaml", "--check", "--matrix", matrix_copy).stdout
    assert run("verify", "operators/Relu.yaml", "--matrix", matrix_copy).exit_code == 0
    assert snapshot(matrix_copy) == before


def test_an_interrupted_verify_writes_nothing(run, packer, matrix_copy, monkeypatch):
    forget(matrix_copy, "3.0.4")
    before, real = snapshot(matrix_copy), measure.Bench.measure

    def interrupted(bench, job):
        if job.rule.id == "direct":
            raise KeyboardInterrupt
        return real(bench, job)

    monkeypatch.setattr(measure.Bench, "measure", interrupted)
    assert run("verify", "operators/Relu.yaml", "--matrix", matrix_copy).exit_code == 130
    assert snapshot(matrix_copy) == before


def test_a_simulator_of_another_release_is_refused(run, packer, tmp_path):
    (tmp_path / "libthinker.so").write_bytes(b"\x003.0.10\x00")
    result = run("verify", "Relu", "--check", "--simulator", f"arcs={tmp_path}")
    assert result.exit_code == 2 and "built from Thinker 3.0.10, but the packer is 3.0.4" in result.stderr


def test_a_hanging_packer_is_ended_and_the_next_job_runs(packer, probe):
    hangs = probe("LinearInt", "venus", K=512, options="--threshold3 1024")
    assert packer.pack(hangs.model, "venus", hangs.options.arguments(), timeout=1).reason == "timeout"
    assert packer.pack(probe("Conv2dInt").model, "arcs").memory == {"PSRAM": 608, "SHARE_MEM": 4704}


def test_a_model_that_could_run_code_never_reaches_the_packer(packer, probe):
    model = probe("Conv2dInt").model
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_param = "1 + 1"
    with pytest.raises(ModelError, match="plain identifier"):
        packer.pack(model, "arcs")


def test_drawn_graphs_agree_with_the_packer(run, packer):
    result = run("difftest", "--count", "12", "--seed", "40")
    packs, refuses = map(int, re.search(r"packs (\d+) and refuses (\d+)", result.stdout).groups())
    assert result.exit_code == 0 and packs and refuses
