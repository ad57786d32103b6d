import functools
import os
import shutil
import subprocess
import textwrap
from pathlib import Path

import numpy as np
import onnx
import pytest
from click.testing import CliRunner
from hypothesis import settings
from ruamel.yaml import YAML

import lnnkb
from lnnkb.cli.main import cli
from lnnkb.evidence.probes import build_probe
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain.environment import find_packer_python
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.simulator import find_simulators

PACKER_RELEASE = "3.0.4"
"""The only release whose packer CI can install."""

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LNNKB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        # Without this, an answer would depend on which packer the computer has.
        patch.setenv("LNNKB_TOOLCHAIN", Matrix().default_release)
        yield


@pytest.fixture(autouse=True)
def release(request, private_cache, monkeypatch):
    """The release that the test is about: that of its `release` mark or of the real packer, else the default one."""
    if mark := request.node.get_closest_marker("release"):
        monkeypatch.setenv("LNNKB_TOOLCHAIN", mark.args[0])
    elif "packer" in request.fixturenames:
        monkeypatch.setenv("LNNKB_TOOLCHAIN", PACKER_RELEASE)
    return os.environ["LNNKB_TOOLCHAIN"]


@pytest.fixture(scope="session")
def data():
    """Real Linger exports of small networks with random weights."""
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def recordings():
    """For a platform, each case of tests/reference/record_linger.py: its `model`, inputs `xN` and outputs `yN`."""

    @functools.cache
    def load(platform):
        cases = {}
        with np.load(Path(__file__).parent / "reference" / "linger" / f"{platform}.npz") as stored:
            for key, array in stored.items():
                case, _, name = key.partition("/")
                cases.setdefault(case, {})[name] = onnx.load_from_string(array.tobytes()) if name == "model" else array
        return cases

    return load


@pytest.fixture(scope="session")
def matrix(private_cache):
    return Matrix()


@pytest.fixture
def matrix_copy(matrix, tmp_path):
    """The folder of a whole matrix that the test may edit."""
    return Path(shutil.copytree(matrix.roots[0], tmp_path / "matrix"))


@pytest.fixture(scope="session")
def packer(matrix):
    python = find_packer_python(matrix)
    if python is None:
        pytest.skip("the packer is not installed; run `lnnkb toolchain install`")
    with Packer(python) as running:
        yield running


@pytest.fixture(scope="session")
def simulator():
    """The arcs simulator, where LNNKB_SIMULATORS names one."""
    return find_simulators().get("arcs") or pytest.skip("LNNKB_SIMULATORS names no arcs simulator")


@pytest.fixture
def run():
    """The command line, in this process. An exception that escapes it fails the test."""
    return lambda *arguments: CliRunner().invoke(cli, [str(it) for it in arguments], catch_exceptions=False)


@pytest.fixture
def probe(matrix, release):
    """A model built as a record's probe is."""
    return lambda operator, platform="arcs", **changes: build_probe(matrix, operator, changes, platform, release)


@pytest.fixture
def judged(matrix, probe, release):
    """The report on such a model."""

    def judge(operator, platform="arcs", **changes):
        built = probe(operator, platform, **changes)
        return lnnkb.check(built.model, platform, toolchain=release, options=built.options, matrix=matrix)

    return judge


@pytest.fixture
def edit(matrix_copy):
    """Replace the first occurrence of a text in a record of the copied matrix, and give the matrix's folder."""

    def replace(file, old, new):
        path = matrix_copy / file
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new, 1))
        return matrix_copy

    return replace


@pytest.fixture(scope="session")
def write():
    """Write records, given by their paths within the matrix, into a folder."""

    def write(folder, records):
        for file, text in records.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text("format_version: 3\n" + textwrap.dedent(text).lstrip("\n"))
        return folder

    return write


@pytest.fixture(scope="session")
def edit_data():
    """Change the data of a record. It is written back in another layout, which must not matter."""

    def edit_data(path, change):
        yaml = YAML(typ="safe", pure=True)
        yaml.sort_base_mapping_type_on_output = False
        data = yaml.load(path)
        change(data)
        yaml.dump(data, path)

    return edit_data


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Git, in a new repository that is the working directory."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-such-file"))
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)

    def git(*arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)

    git("init", "--initial-branch", "main")
    return git


@pytest.fixture
def no_tools(monkeypatch, tmp_path):
    """A computer without the vendor's programs. Gives a folder that is on PATH."""
    for name in ("LNNKB_PACKER_PYTHON", "LNNKB_SIMULATORS", "LNNKB_VALIDATOR_PYTHON"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LNNKB_HOME", str(tmp_path / "home"))
    (programs := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.defpath}")
    return programs


@pytest.fixture
def stand_in(no_tools):
    """Puts a shell script on PATH as tpacker."""

    def make(script):
        (no_tools / "tpacker").write_text(f"#!/bin/sh\n{script}\n")
        (no_tools / "tpacker").chmod(0o755)

    return make
