"""The runner's handling of processes, memory and files, on a stand-in library. Real runs are in test_simulate.py."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from lnnkb.errors import ToolchainError, UsageError
from lnnkb.toolchain import simulator
from lnnkb.toolchain.package import Interface, Port, read_interface
from lnnkb.toolchain.simulator import IncompleteSimulatorError, Simulator, find_simulators

X = np.arange(6, dtype=np.int8).reshape(1, 2, 3)
THREE_CALLS = {"x": np.repeat(X, 3, 0), "h": np.repeat(X, 3, 0)}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    folder = tmp_path_factory.mktemp("thinker")
    (folder / "bin").mkdir()
    source = Path(__file__).with_name("stand_in_runtime.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-Wl,-z,lazy", source, "-o", folder / "bin/libthinker.so"], check=True)
    return folder


@pytest.fixture
def stand_in(checkout, monkeypatch):
    def make(fault="", axes=None):
        inputs = tuple(Port(name, "int8", (2, 3), 0, axes or {}) for name in "xh")
        monkeypatch.setattr(simulator, "read_interface", lambda *_: Interface(inputs, (Port("y", "int8", (2, 3), 0),)))
        monkeypatch.setenv("FAULT", fault)
        return Simulator("arcs", checkout)

    return make


def test_a_state_is_fed_back_and_starts_again_with_each_stream(stand_in):
    run = stand_in().run(b"", {"x": np.repeat(X, 4, 0), "h": X * 10}, {"h": "y"}, stream_calls=3)
    assert run.ran and np.array_equal(run.outputs["y"], np.concatenate([X * 11, X * 12, X * 13, X * 11]))
    assert run.pools == {"shared memory": 18, "tables": 100}


@pytest.mark.parametrize(
    ("fault", "reason", "completed"),
    [
        ("status", "Failed to tForward: ret = -1", 0),
        ("second call", "Failed to tForward: ret = -1", 1),
        ("abort", "SIGABRT: a.h:7 | no", 0),
        ("hang", "timeout", 0),
        ("restless", "timeout", 0),
        ("behind", "The runtime wrote beyond its shared memory: up to byte 19 of the 18 planned", 0),
        ("behind later", "The runtime wrote beyond its shared memory: up to byte 19 of the 18 planned", 2),
        ("ahead", "The runtime wrote ahead of its shared memory", 0),
        ("far behind", "SIGSEGV", 0),
    ],
)
def test_a_failure_is_seen_and_named(stand_in, fault, reason, completed):
    run = stand_in(fault).run(b"", THREE_CALLS, timeout=0.2)
    assert (run.ran, run.reason, run.completed) == (False, reason, completed)
    assert run.outputs_of(completed) is None


def test_a_slow_call_that_keeps_writing_is_no_hang(stand_in):
    run = stand_in("slow").run(b"", {"x": X, "h": X}, timeout=0.2)
    assert run.ran and np.array_equal(run.outputs["y"], 2 * X)


def test_an_output_of_another_size_is_a_failure(stand_in):
    assert stand_in("short output").run(b"", {"x": X, "h": X}).reason == "no complete output"


def test_an_unwritten_output_is_garbage_and_not_zeros(stand_in):
    assert len(np.unique(stand_in("unwritten").run(b"", {"x": X, "h": X}).outputs["y"])) > 3


def test_a_variable_that_was_never_set_is_the_same_garbage_in_every_run(stand_in):
    first, second = (stand_in("unset").run(b"", {"x": X, "h": X}).outputs["y"] for _ in range(2))
    assert len(np.unique(first)) > 3 and np.array_equal(first, second)


def test_the_tables_must_fit_the_psram(stand_in):
    assert stand_in().run(b"", THREE_CALLS, psram_bytes=100).ran
    assert "asks for 100 bytes, and has room for 99" in stand_in().run(b"", THREE_CALLS, psram_bytes=99).reason


def test_a_build_that_dumps_its_tensors_runs_quietly(stand_in):
    run = stand_in("dump").run(b"", THREE_CALLS)
    assert run.ran and not run.process.log


@pytest.mark.parametrize("x", [X[:, :1], X.astype(np.int16), X.ravel(), np.repeat(X, 2, 0)])
def test_inputs_that_do_not_fit_are_refused(stand_in, x):
    with pytest.raises(UsageError, match="input"):
        stand_in().run(b"", {"x": x, "h": X})


def test_a_dynamic_axis_takes_its_size_from_the_inputs(stand_in):
    run = stand_in(axes={1: "t"}).run(b"", {"x": X[..., :2], "h": X[..., :2]})
    assert run.outputs["y"].tolist() == [[0, 2, 6, 8]]


def test_an_axis_name_never_becomes_an_option(stand_in):
    with pytest.raises(UsageError, match="plain name"):
        stand_in(axes={1: "--calls"}).run(b"", THREE_CALLS)


def test_a_wrong_or_incomplete_build_is_not_blamed_on_the_model(stand_in):
    with pytest.raises(ToolchainError, match="built for venusA, not arcs"):
        stand_in("platform").run(b"", THREE_CALLS)
    with pytest.raises(IncompleteSimulatorError, match="undefined symbol: missing_function"):
        stand_in("library").run(b"", THREE_CALLS)


def test_the_option_overrides_the_setting(checkout):
    found = find_simulators([f"ARCS={checkout}/bin"], {"LNNKB_SIMULATORS": f"arcs=/nowhere, venusA={checkout},"})
    assert {name: one.folder for name, one in found.items()} == dict.fromkeys(("arcs", "venusa"), checkout / "bin")


@pytest.mark.parametrize(
    ("values", "message"),
    [(["arcs"], "PLATFORM=DIR"), (["=a"], "PLATFORM=DIR"), (["a=b", "A=c"], "twice"), (["a=nowhere"], "libthinker")],
)
def test_bad_simulator_values_name_their_fault(values, message):
    with pytest.raises((UsageError, ToolchainError), match=message):
        find_simulators(values, {})


@pytest.mark.parametrize("package", [b"", b"onnx", b"thinker10", b"thinker10" + b"\xff" * 200])
def test_what_is_no_package_is_refused(package):
    with pytest.raises(ToolchainError, match="package"):
        read_interface(package)
