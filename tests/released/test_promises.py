"""The two promises to users: programs that follow the docs keep working, and stored files open."""

import json
import re
import runpy
import shutil
import tarfile
from pathlib import Path

import pytest

import lnnkb
from lnnkb.inspection import build_probe

HERE = Path(__file__).parent
PARTS = runpy.run_path(str(HERE / "surface.py"))["PARTS"]
VERDICTS = runpy.run_path(str(HERE / "verdicts.py"))
answers, levels = VERDICTS["answers"], VERDICTS["levels"]
RELEASED = json.loads((HERE / "surface.json").read_text())


def unpacked(version, folder):
    with tarfile.open(HERE / f"matrix-format-{version}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder / "matrix"


@pytest.fixture(scope="module")
def format_1(tmp_path_factory):
    """The folder of the whole matrix, as it was released in that format."""
    return unpacked(1, tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def format_2(tmp_path_factory):
    return unpacked(2, tmp_path_factory.mktemp("released"))


def stored_verdicts():
    return json.loads((HERE / "verdicts.json").read_text())


@pytest.mark.parametrize("part", PARTS)
def test_nothing_that_the_docs_showed_is_gone_without_an_upgrade_step(part):
    steps = (HERE.parents[1] / "CHANGELOG.md").read_text("utf-8").partition("### Upgrade steps")[2]
    gone = {re.sub(r" at \d+", "", name) for name in set(RELEASED[part]) - set(PARTS[part]())}
    assert not {name for name in gone if f"`{name}`" not in steps}


def test_the_matrix_of_format_1_opens_with_all_its_evidence(format_1):
    old = lnnkb.Matrix(format_1)
    assert (list(old.releases), old.measured_releases) == (["3.0.4", "3.0.14"], ["3.0.4"])
    stored = [
        result for path in format_1.glob("evidence/**/*.json") for result in json.loads(path.read_text())["results"]
    ]
    found = {(rule, key) for rule, _, key, level in levels(old) if level in ("packed", "ran", "matched")}
    assert found == {(result["rule"], f"3.0.4/{result['platform']}") for result in stored}
    assert answers(old).items() <= stored_verdicts()["answers"].items()


def test_the_matrix_of_format_2_gives_the_verdicts_and_levels_that_it_gave(format_2):
    assert VERDICTS["verdicts"](lnnkb.Matrix(format_2)) == stored_verdicts()


def test_fmt_rewrites_format_1_and_loses_nothing(run, format_1, tmp_path):
    folder = shutil.copytree(format_1, tmp_path / "matrix")
    assert run("fmt", "--matrix", folder).exit_code == 0
    texts = [path.read_text() for path in folder.rglob("*") if path.is_file()]
    assert not any(old in text for text in texts for old in ("format_version: 1", '"format_version": 1', "<<:"))
    assert (folder / "releases/3.0.14.yaml").is_file()
    assert levels(lnnkb.Matrix(folder)) == levels(lnnkb.Matrix(format_1))


def test_the_overlay_of_the_guide_works(run):
    def query(*arguments):
        result = run("query", *arguments, "--matrix", HERE / "overlay", "--format", "json")
        return result.exit_code, [finding["rule"] for finding in json.loads(result.stdout)["findings"]][:1]

    assert query("LinearInt", "-p", "arcs", "--attr", "parameter_bits=4") == (1, ["LinearInt/our-weight-bits"])
    assert query("QConv2d", "-p", "jupiter", "--attr", "kernel_shape=7,7") == (1, ["Conv2dInt/kernel"])


@pytest.mark.parametrize(
    "kinds", [("operators", "repairs"), ("runtime", "rewrites"), ("platforms", "rules", "exports")]
)
def test_copies_of_released_files_still_replace_the_bundled_ones(format_1, data, tmp_path, kinds):
    """The guide has users copy a bundled file into their overlay to change a limit."""
    for kind in kinds:
        shutil.copytree(format_1 / kind, tmp_path / kind)
    report = lnnkb.check(data / "resnet_stem7.arcs.onnx", toolchain="3.0.4", matrix=lnnkb.Matrix(tmp_path))
    assert "Conv2dInt/kernel" in [finding.rule for finding in report.errors()]


def test_the_released_record_of_a_repair_still_works_without_its_later_constants(format_1):
    matrix = lnnkb.Matrix(format_1)
    wide = {"C": 4, "H": 64, "W": 64, "M": 40, "kernel_shape": [3, 1], "pads": [1, 0, 1, 0], "options": "-r 150000"}
    built = build_probe(matrix, "Conv2dInt", {**wide, "after": [{"op": "iqMul", "b": "@last"}]}, "arcs", "3.0.4")
    fix = lnnkb.fix(built.model, "arcs", toolchain="3.0.4", options=built.options, matrix=matrix)
    assert "fit-memory-in-bands" in [step.repair for step in fix.applied]


def test_the_replacements_of_format_2_are_offered_and_survive_fmt(run, format_2, tmp_path):
    def offered():
        report = lnnkb.query("nn.GELU()", "arcs", inputs=[(1, 8, 4, 4)], matrix=lnnkb.Matrix(tmp_path))
        return [other.call for other in report.instead]

    (tmp_path / "layers").mkdir()
    text = (format_2 / "layers" / "activation.yaml").read_text()
    (tmp_path / "layers" / "activation.yaml").write_text(
        text.replace("[{call: x * torch.sigmoid(x)}", "[{call: x * x, keeps: true}")
    )
    assert offered()[0] == "x * x"
    assert run("fmt", "--matrix", tmp_path).exit_code == 0
    assert "instead" not in (tmp_path / "layers" / "activation.yaml").read_text() and offered()[0] == "x * x"
