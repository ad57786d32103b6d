import os

import pytest

from lnnkb.toolchain.simulator import find_simulators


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


@pytest.fixture
def simulator():
    if "arcs" not in (found := find_simulators()):
        pytest.skip("LNNKB_SIMULATORS names no arcs simulator")
    return found["arcs"]
