"""Which release answers when none is named."""

import json
import os
import shutil

import pytest

from lnnkb.engine.settings import Settings


@pytest.fixture(autouse=True)
def nothing_named(packer_python, no_tools, monkeypatch):
    monkeypatch.delenv("LNNKB_TOOLCHAIN")


@pytest.fixture
def packer_python(matrix):
    from lnnkb.toolchain.environment import find_packer_python

    return find_packer_python(matrix)


def environment(folder, version, distribution="pythinker", program="tpacker"):
    record = folder / f"lib/python3.10/site-packages/{distribution}-{version}.dist-info"
    record.mkdir(parents=True)
    (record / "entry_points.txt").write_text(f"[console_scripts]\n{program} = a:b\n")
    (record / "METADATA").write_text(f"Version: {version}\n")
    (folder / "bin").mkdir()
    (folder / "bin/tpacker").touch(0o755)
    return folder / "bin"


def test_without_a_packer_the_newest_measured_release_answers(matrix):
    assert Settings(matrix).release == "3.0.10"


def test_each_way_of_naming_a_packer_beats_the_next(matrix, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(environment(tmp_path / "on-path", "3.0.6", "thinker")))
    found = [Settings(matrix).release]
    for age, version in enumerate(("3.0.7", "3.0.9")):
        mark = environment(tmp_path / "home/toolchains" / version, version).parent / "lnnkb-installed"
        mark.touch()
        os.utime(mark, (1000 - age, 1000 - age))
    found.append(Settings(matrix).release)
    monkeypatch.setenv("LNNKB_PACKER_PYTHON", str(environment(tmp_path / "named", "3.0.8") / "python"))
    found.append(Settings(matrix).release)
    monkeypatch.setenv("LNNKB_TOOLCHAIN", "3.0.5")
    found += [Settings(matrix).release, Settings(matrix, toolchain="v3.0.4").release]
    assert found == ["3.0.6", "3.0.7", "3.0.8", "3.0.5", "3.0.4"]


def test_an_unrelated_distribution_of_the_same_name_is_ignored(matrix, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(environment(tmp_path / "other", "3.0.6", "thinker", "unrelated")))
    assert Settings(matrix).release == "3.0.10"


def test_pythinker_2_is_recognised_and_called_unrecorded(run, data, tmp_path, monkeypatch):
    monkeypatch.setenv("LNNKB_PACKER_PYTHON", str(environment(tmp_path / "old", "2.1.1") / "python"))
    (report,) = json.loads(run("check", data / "layer_conv2d.arcs.onnx", "--format", "json").stdout)["reports"]
    assert (report["toolchain"], report["verdict"]) == ("2.1.1", "unknown")


def test_a_packer_is_known_by_its_source_whatever_it_states(matrix, packer_python, tmp_path, monkeypatch):
    if not packer_python:
        pytest.skip("the packer is not installed; run `lnnkb toolchain install`")
    programs = environment(tmp_path / "mislabelled", "3.0.8")
    source = next(packer_python.parent.parent.glob("lib/*/site-packages/tpacker"))
    package = shutil.copytree(source, programs.parent / "lib/python3.10/site-packages/tpacker")
    monkeypatch.setenv("LNNKB_PACKER_PYTHON", str(programs / "python"))
    assert Settings(matrix).release == "3.0.4"
    (package / "patch.py").touch()
    assert "calls itself 3.0.8, but its source differs" in Settings(matrix).release_notes()[0]


def test_a_release_without_a_package_is_installed_from_a_checkout(run, tmp_path):
    assert "name the folder of a checkout" in run("toolchain", "install", "3.0.10").stderr
    assert "found no tpacker" in run("toolchain", "install", tmp_path).stderr
