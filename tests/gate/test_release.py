"""One release from the repair to the simulator. A file that only holds a version stands in for a simulator."""

import json
import shutil

import onnx
import pytest

import lnnkb
from lnnkb.toolchain.identity import check_simulators
from lnnkb.toolchain.simulator import LIBRARY, Simulator

GOOD, REFUSED = "layer_conv2d.arcs.onnx", "resnet_stem7.arcs.onnx"


@pytest.fixture
def built_from(tmp_path):
    def simulator(release):
        (folder := tmp_path / f"thinker-{release}").mkdir()
        (folder / LIBRARY).write_bytes(f"\0{release}\0".encode())
        return folder

    return simulator


@pytest.fixture
def repaired(data, matrix, tmp_path, monkeypatch):
    monkeypatch.delenv("LNNKB_TOOLCHAIN")
    lnnkb.fix(data / REFUSED, toolchain="3.0.9", matrix=matrix).save(tmp_path / "fixed.onnx")
    return tmp_path / "fixed.onnx"


@pytest.mark.parametrize("command", ["gate", "bundle", "verify", "difftest", "measure"])
def test_every_command_refuses_a_simulator_of_another_release(run, packer, data, built_from, tmp_path, command):
    out = ("--out-dir", tmp_path / "out")
    words = {
        "gate": ("gate", data / GOOD, *out),
        "bundle": ("bundle", data / GOOD, *out),
        "verify": ("verify", "Relu", "--check"),
        "difftest": ("difftest",),
        "measure": ("toolchain", "measure", "--name", "3.0.10+ours", *out),
    }[command]
    done = run(*words, "--simulator", f"arcs={built_from('3.0.10')}")
    assert done.exit_code == 2 and "built from Thinker 3.0.10, but the packer is 3.0.4" in done.stderr


@pytest.mark.parametrize(
    ("source", "named", "fitting"),
    [("3.0.4", None, "3.0.4"), ("3.0.5", None, "3.0.5"), ("changed", None, "3.0.4"), ("changed", "3.0.5", "3.0.5")],
)
def test_two_packers_call_themselves_3_0_4(matrix, built_from, source, named, fitting):
    digest = matrix.releases[source].packers[0] if source in matrix.releases else source
    simulators = {release: {"arcs": Simulator("arcs", built_from(release))} for release in ("3.0.4", "3.0.5")}
    check_simulators(matrix, named, digest, "3.0.4", simulators.pop(fitting))
    with pytest.raises(lnnkb.UsageError, match=f"the packer is {fitting}"):
        check_simulators(matrix, named, digest, "3.0.4", *simulators.values())
    assert matrix.may_be_packer_of(fitting, digest, "3.0.4") and not matrix.may_be_packer_of("3.0.6", digest, "3.0.4")


def test_a_repaired_file_is_checked_for_its_own_release(repaired, packer, matrix):
    own, other = (lnnkb.check(repaired, toolchain=release, matrix=matrix) for release in (None, "3.0.10"))
    assert own.toolchain == "3.0.9" and any("is 3.0.4. Pack it with 3.0.9" in note for note in own.notes)
    assert other.toolchain == "3.0.10" and any("repaired for Thinker 3.0.9" in note for note in other.notes)


def test_fixing_it_for_another_release_renames_it(repaired, matrix):
    again = lnnkb.fix(repaired, toolchain="3.0.10", matrix=matrix)
    assert [(entry.key, entry.value) for entry in again.model.metadata_props] == [("lnnkb.v1.toolchain", "3.0.10")]
    assert not any("3.0.9" in note for note in again.report.notes)


def test_a_damaged_release_in_the_metadata_is_named(data):
    onnx.helper.set_model_props(model := onnx.load(data / GOOD), {"lnnkb.v1.toolchain": "newest"})
    with pytest.raises(lnnkb.ModelError, match="'newest', which is no release"):
        lnnkb.check(model)


def test_the_gate_refuses_another_packer_unless_that_is_asked_for(run, packer, repaired, data, tmp_path):
    def gate(model, *arguments):
        return run("gate", model, "--out-dir", tmp_path / "out", "--through", "pack", *arguments)

    refused, asked = gate(repaired), gate(data / GOOD, "--toolchain", "3.0.10")
    assert (refused.exit_code, asked.exit_code) == (2, 2) and not list(tmp_path.rglob("*.pkg"))
    assert "repaired for Thinker 3.0.9, but the packer is 3.0.4" in refused.stderr
    assert "the ARCS SDK ships 3.0.10" in asked.stderr
    assert "Warning: This model was repaired for Thinker 3.0.9" in gate(repaired, "--toolchain", "3.0.4").stdout


def test_a_failure_beyond_the_last_stage_that_counts_is_told(run, packer, probe, tmp_path):
    onnx.save(probe("AvgPool2dInt", scale_o=128).model, tmp_path / "pool.onnx")
    done = run("gate", tmp_path / "pool.onnx", "--out-dir", tmp_path / "out", "--through", "pack")
    assert done.exit_code == 0 and "predicts that numerics fails with Thinker 3.0.4" in done.stdout


def test_fix_says_when_it_has_assumed_the_release(run, data, no_tools, monkeypatch, tmp_path):
    monkeypatch.delenv("LNNKB_TOOLCHAIN")
    said = run("fix", data / GOOD, "-o", tmp_path / "out.onnx").stdout
    assert "Thinker 3.0.10 was assumed" in said and "runtime in your firmware" in said


def test_a_changed_packer_is_told_of_in_every_format(run, packer, data, tmp_path, monkeypatch):
    site = tmp_path / "venv/lib/python3.10/site-packages"
    shutil.copytree(packer.folder, site / "tpacker", ignore=shutil.ignore_patterns("__pycache__"))
    (site / "setup.py").write_text("setup(version='3.0.4')")
    (site / "tpacker/patch.py").touch()
    monkeypatch.setenv("LNNKB_PACKER_PYTHON", str(tmp_path / "venv/bin/python"))
    said = {
        form: run("check", data / GOOD, "--toolchain", "3.0.4", "--format", form).stdout
        for form in ("text", "markdown", "html", "json", "github")
    }
    assert all("its source differs" in text for text in said.values()) and said["github"].startswith("::warning")
    assert "masked" not in json.loads(said["json"])["reports"][0]
