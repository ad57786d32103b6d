"""The two promises to users of the released commit, 647f92a: their programs keep working, and their files open."""

import json
import runpy
import shutil
import tarfile
from pathlib import Path

import pytest

import lnnkb
from lnnkb.inspection import build_probe

HERE = Path(__file__).parent
PARTS = runpy.run_path(str(HERE / "surface.py"))["PARTS"]
RELEASED = json.loads((HERE / "surface.json").read_text())


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The folder of the whole released matrix."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(HERE / "matrix.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder / "matrix"


def levels(matrix):
    rules = [rule for operator in matrix.operators.values() for rule in operator.rules]
    rules += [trial for repair in matrix.repairs for trial in repair.trials]
    return sorted((rule.rule, rule.when, *item) for rule in rules for item in rule.evidence.items())


def answers(data, matrix):
    names = ("layer_conv2d.arcs", "resnet_stem7.arcs", "dscnn_k3.venus", "layer_conv2d_group2.arcs")
    reports = [lnnkb.check(data / f"{name}.onnx", toolchain="3.0.4", matrix=matrix) for name in names]
    return [(report.verdict, report.stages, report.memory.share_mem_bytes) for report in reports]


@pytest.mark.parametrize("part", PARTS)
def test_nothing_that_a_program_could_use_is_gone(part):
    assert not set(RELEASED[part]) - set(PARTS[part]())


def test_the_whole_matrix_opens_with_all_its_evidence(released, matrix, data):
    old = lnnkb.Matrix(released)
    assert (list(old.releases), old.measured_releases) == (["3.0.4", "3.0.14"], ["3.0.4"])
    stored = [
        result for path in released.glob("evidence/**/*.json") for result in json.loads(path.read_text())["results"]
    ]
    found = {(rule, key) for rule, _, key, level in levels(old) if level in ("packed", "ran", "matched")}
    assert found == {(result["rule"], f"3.0.4/{result['platform']}") for result in stored}
    assert answers(data, old) == answers(data, matrix)


def test_fmt_rewrites_it_and_loses_nothing(run, released, tmp_path):
    folder = shutil.copytree(released, tmp_path / "matrix")
    assert run("fmt", "--matrix", folder).exit_code == 0
    texts = [path.read_text() for path in folder.rglob("*") if path.is_file()]
    assert not any(old in text for text in texts for old in ("format_version: 1", '"format_version": 1', "<<:"))
    assert (folder / "releases/3.0.14.yaml").is_file()
    assert levels(lnnkb.Matrix(folder)) == levels(lnnkb.Matrix(released))


def test_the_overlay_of_the_guide_works(run):
    def query(*arguments):
        result = run("query", *arguments, "--matrix", HERE / "overlay", "--format", "json")
        return result.exit_code, [finding["rule"] for finding in json.loads(result.stdout)["findings"]][:1]

    assert query("LinearInt", "-p", "arcs", "--attr", "parameter_bits=4") == (1, ["LinearInt/our-weight-bits"])
    assert query("QConv2d", "-p", "jupiter", "--attr", "kernel_shape=7,7") == (1, ["Conv2dInt/kernel"])


@pytest.mark.parametrize(
    "kinds", [("operators", "repairs"), ("runtime", "rewrites"), ("platforms", "rules", "exports")]
)
def test_copies_of_released_files_still_replace_the_bundled_ones(released, data, tmp_path, kinds):
    """The guide has users copy a bundled file into their overlay to change a limit."""
    for kind in kinds:
        shutil.copytree(released / kind, tmp_path / kind)
    report = lnnkb.check(data / "resnet_stem7.arcs.onnx", toolchain="3.0.4", matrix=lnnkb.Matrix(tmp_path))
    assert "Conv2dInt/kernel" in [finding.rule for finding in report.errors()]


def test_the_released_record_of_a_repair_still_works_without_its_later_constants(released):
    matrix = lnnkb.Matrix(released)
    wide = {"C": 4, "H": 64, "W": 64, "M": 40, "kernel_shape": [3, 1], "pads": [1, 0, 1, 0], "options": "-r 150000"}
    built = build_probe(matrix, "Conv2dInt", {**wide, "after": [{"op": "iqMul", "b": "@last"}]}, "arcs", "3.0.4")
    fix = lnnkb.fix(built.model, "arcs", toolchain="3.0.4", options=built.options, matrix=matrix)
    assert "fit-memory-in-bands" in [step.repair for step in fix.applied]
