"""Stand-in programs test the handling of processes and folders; the tests that take `packer` run the real one."""

import json
import os
import subprocess
import sys

import numpy as np
import onnx
import pytest

from lnnkb.gate.folder import OutputFolder

GOOD, REFUSED = "layer_conv2d.arcs.onnx", "resnet_stem7.arcs.onnx"
PACKS = "echo package > model.pkg"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out dir"


@pytest.fixture
def gate(run, data, out):
    def call(model, *arguments):
        done = run("gate", data / model, "--out-dir", out, *arguments)
        report = out / "report.json"
        return done, json.loads(report.read_text()) if report.exists() else None

    return call


def statuses(report):
    return [stage["status"] for stage in report["stages"].values()]


def test_a_stage_that_cannot_run_is_not_passed(gate, no_tools):
    done, report = gate(GOOD)
    assert (done.exit_code, statuses(report)) == (3, ["not-run"] * 3)
    assert "toolchain install" in report["stages"]["pack"]["detail"]
    done, report = gate(REFUSED)
    assert done.exit_code == 1 and "Conv2dInt/kernel" in report["blockers"][0]


def test_a_packer_on_path_that_does_not_start_says_nothing_of_the_model(gate, no_tools):
    (no_tools / "python").write_text("#!/bin/sh\necho \"No module named 'sympy'\" >&2\n")
    (no_tools / "tpacker").write_text(f"#!{no_tools}/python\nfrom tpacker.tpacker import main\n")
    for program in no_tools.iterdir():
        program.chmod(0o755)
    done, report = gate(GOOD)
    assert done.exit_code == 3 and "sympy" in report["stages"]["pack"]["detail"]


def test_a_failed_gate_over_a_good_one_leaves_no_package(gate, stand_in, out):
    stand_in(PACKS)
    assert gate(GOOD, "--through", "pack")[0].exit_code == 0 and (out / "model.pkg").exists()
    stand_in(f"{PACKS}; echo 'Error occurred: half written'; exit 1")
    done, report = gate(GOOD, "--through", "pack")
    assert (done.exit_code, report["verdict"], list(out.rglob("*.pkg*"))) == (1, "blocked", [])


def test_exit_status_0_without_a_package_fails(gate, stand_in):
    stand_in("exit 0")
    assert statuses(gate(GOOD)[1])[0] == "fail"


def test_a_hanging_packer_is_ended_with_its_children(gate, stand_in, tmp_path):
    stand_in(f"sleep 600 & echo $! > '{tmp_path}/child'; wait")
    done, report = gate(GOOD, "--timeout", "2")
    assert done.exit_code == 1 and "was ended" in report["stages"]["pack"]["detail"]
    child = (tmp_path / "child").read_text().strip()
    stat = subprocess.run(["cat", f"/proc/{child}/stat"], capture_output=True, text=True).stdout
    assert not stat or stat.split()[2] == "Z"


def test_the_run_wins_over_the_matrix(gate, stand_in):
    stand_in(PACKS)
    done, report = gate(REFUSED, "--through", "pack")
    assert done.exit_code == 0 and "Conv2dInt/kernel" in report["contradictions"][0]


@pytest.mark.parametrize("name", ["notes.txt", "logs/mine.log", "model.pkg", "gate_manifest.json"])
@pytest.mark.parametrize("after_a_gate", [False, True])
def test_a_folder_with_other_files_is_refused_and_untouched(gate, stand_in, out, name, after_a_gate):
    stand_in(PACKS)
    if after_a_gate:
        gate(GOOD)
    (out / name).parent.mkdir(parents=True, exist_ok=True)
    (out / name).write_text("mine")
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    assert gate(GOOD)[0].exit_code == 2
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before


def test_an_input_within_the_folder_is_not_deleted(gate, stand_in, out):
    stand_in(PACKS)
    gate(GOOD)
    assert gate(GOOD, "--log", out / "logs/tpacker.log")[0].exit_code == 2 and (out / "logs/tpacker.log").exists()


def test_two_runs_do_not_share_a_folder(gate, no_tools, out):
    with OutputFolder(out, "gate_manifest.json").claimed([]):
        assert "another run" in gate(GOOD)[0].output


def test_a_model_that_would_run_code_never_reaches_the_packer(gate, stand_in, data, tmp_path):
    model = onnx.load(data / GOOD)
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "print(1)"
    onnx.save(model, tmp_path / "m.onnx")
    stand_in(f"touch '{tmp_path}/started'")
    assert gate(tmp_path / "m.onnx")[0].exit_code == 2 and not (tmp_path / "started").exists()


def test_logs_can_stand_in_for_a_run(gate, data, no_tools):
    packs, passes, differs = (
        data / f"logs/{it}.log" for it in ("tpacker-success", "tvalidator-pass", "tvalidator-mismatch-batch")
    )
    for logs, exit_code, wanted in (
        ([packs], 3, ["pass", "not-run", "not-run"]),
        ([packs, passes], 0, ["pass", "pass", "pass"]),
        ([packs, differs], 1, ["pass", "not-run", "fail"]),
    ):
        done, report = gate(GOOD, *(word for log in logs for word in ("--log", log)))
        assert (done.exit_code, statuses(report)) == (exit_code, wanted)


def test_a_run_does_not_clear_a_model_that_was_never_calibrated(gate, data, no_tools):
    logs = (word for it in ("tpacker-success", "tvalidator-pass") for word in ("--log", data / f"logs/{it}.log"))
    done, report = gate("never_calibrated.onnx", "--toolchain", "3.0.10", *logs)
    assert (done.exit_code, statuses(report), report["contradictions"]) == (1, ["pass"] * 3, [])
    assert "Graph/uncalibrated" in report["blockers"][0]


def test_the_real_packer_is_found_on_path(packer, gate, no_tools):
    (no_tools / "tpacker").symlink_to(packer.python.with_name("tpacker"))
    done, report = gate(REFUSED)
    assert done.exit_code == 1 and report["triage"]["hypotheses"][0]["rule"] == "Conv2dInt/kernel"
    assert not report["contradictions"]


def test_a_good_model_passes_on_the_users_input(packer, simulator, gate, out, tmp_path):
    np.save(tmp_path / "x.npy", np.full((1, 8, 16, 16), 0.5, np.float32))
    done, report = gate(GOOD, "--input", tmp_path / "x.npy")
    assert (done.exit_code, report["inputs"]) == (0, "user") and report["profile"]["cycles"] > 0
    assert set((out / "input0.bin").read_bytes()) == {16}  # the model's input scale is 32
    assert (out / "actual0.bin").read_bytes() == (out / "reference0.bin").read_bytes()


@pytest.mark.parametrize(
    ("array", "cause"), [(np.zeros((2, 2), np.int8), "must be int8"), (np.full((1, 8, 16, 16), 300), "beyond int8")]
)
def test_an_input_that_does_not_fit_is_refused(packer, simulator, gate, tmp_path, array, cause):
    np.save(tmp_path / "x.npy", array)
    done = gate(GOOD, "--input", tmp_path / "x.npy")[0]
    assert done.exit_code == 2 and cause in done.output


def test_wrong_values_reject_the_package_and_make_a_bundle(packer, simulator, gate, out):
    done, report = gate("dscnn_dynbatch.arcs.onnx", "-c", "batch_size=1:1:1", "--auto-bundle")
    assert (done.exit_code, statuses(report), report["inputs"]) == (1, ["pass", "pass", "fail"], "random")
    assert not list(out.rglob("*.pkg"))
    assert "QAvgPool2d" in [node.op_type for node in onnx.load(out / "bundle/model.onnx").graph.node][:3]
    assert subprocess.run([out / "bundle/repro.sh"], capture_output=True).returncode == 1


def test_lingers_outputs_decide_whatever_tvalidator_exits_with(packer, simulator, gate, tmp_path):
    dump = "data/onnxrunner_int/Dequant_output__0_Quant_output_0##_int_dump.txt"
    (python := tmp_path / "python").write_text(f"#!/bin/sh\nmkdir -p data/onnxrunner_int; seq 2048 > '{dump}'\n")
    python.chmod(0o755)
    done, report = gate(GOOD, "--validator-python", python)
    assert done.exit_code == 1 and "Linger" in report["compared_with"]
    done, report = gate(GOOD, "--validator-python", sys.executable)
    assert done.exit_code == 0 and any("tvalidator was not run" in note for note in report["notes"])


@pytest.mark.skipif(not os.environ.get("LNNKB_VALIDATOR_PYTHON"), reason="needs Linger and tvalidator")
def test_the_real_tvalidator_agrees(packer, simulator, gate):
    done, report = gate(GOOD)
    assert done.exit_code == 0 and "Linger" in report["compared_with"]
