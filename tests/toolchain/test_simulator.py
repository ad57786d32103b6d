"""The runner's handling of processes and files, on stand-in programs. Real runs are in test_simulate.py."""

import numpy as np
import pytest

from lnnkb.errors import ToolchainError, UsageError
from lnnkb.toolchain import simulator
from lnnkb.toolchain.package import Interface, Port, read_interface
from lnnkb.toolchain.simulator import IncompleteSimulatorError, Simulator, find_simulators

X = np.arange(6, dtype=np.int8).reshape(2, 3)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def make(script, axes=None, outputs=("y",)):
        ports = tuple(Port(name, "int8", (2, 3), 0) for name in outputs)
        interface = Interface((Port("x", "int8", (2, 3), 0, axes or {}),), ports)
        monkeypatch.setattr(simulator, "read_interface", lambda package: interface)
        (tmp_path / "bin").mkdir(exist_ok=True)
        for name in ("test_thinker", "test_dynamic"):
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / "bin" / name).chmod(0o755)
        return Simulator("arcs", tmp_path)

    return make


def test_appended_outputs_do_not_pile_up_over_runs(stand_in):
    copying = stand_in('cat "$2" >> "$3"')
    for _ in range(2):
        assert np.array_equal(copying.run(b"", {"x": X}).outputs["y"], X)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit 0", "no complete output"),
        ('head -c 5 "$2" > "$3"', "no complete output"),
        ("echo 'Failed to tForward: ret = -1'", "Failed to tForward: ret = -1"),
        ("echo '/home/me/thinker/ops/./a.h:7 | no'; kill -ABRT $$", "SIGABRT: a.h:7 | no"),
        ('cp "$2" "$3"; exit 5', "exit status 5"),
        ("sleep 600", "timeout"),
    ],
)
def test_a_failure_is_seen_whatever_the_exit_status(stand_in, script, reason):
    run = stand_in(script).run(b"", {"x": X}, timeout=0.05 if reason == "timeout" else 20)
    assert (run.ran, run.reason) == (False, reason)


@pytest.mark.parametrize("inputs", [{"x": X[:1]}, {"x": X.astype(np.int16)}, {"x": X.ravel()}, {"z": X}])
def test_inputs_that_do_not_fit_are_refused(stand_in, inputs):
    with pytest.raises(UsageError, match="input"):
        stand_in("exit 0").run(b"", inputs)


@pytest.mark.parametrize("targets", ['"$3" "$4" "${5%:*}"', '"$6" "$7" "$8"'], ids=["misplaced", "as asked"])
def test_dynamic_outputs_are_found_wherever_they_are_written(stand_in, targets):
    script = f'test "$5" = t:2 || exit 1; n=0; for f in {targets}; do n=$((n+1)); printf $n$n$n$n >> "$f"; done'
    run = stand_in(script, axes={1: "t"}, outputs="abc").run(b"", {"x": X[:, :2]})
    assert {name: data.tobytes() for name, data in run.outputs.items()} == {"a": b"1111", "b": b"2222", "c": b"3333"}


def test_an_axis_name_never_becomes_a_path(stand_in):
    with pytest.raises(UsageError, match="plain name"):
        stand_in("exit 0", axes={1: "../t"}).run(b"", {"x": X})


def test_a_wrong_or_incomplete_build_is_not_blamed_on_the_model(stand_in):
    with pytest.raises(ToolchainError, match="built for venusA, not arcs"):
        stand_in("echo 'Incompatible resource for venusA platform!'").run(b"", {"x": X})
    with pytest.raises(IncompleteSimulatorError, match="undefined symbol: vec_lognf"):
        stand_in("echo 'symbol lookup error: undefined symbol: vec_lognf'; exit 127").run(b"", {"x": X})


def test_a_kept_folder_is_never_reused(stand_in, tmp_path):
    copying = stand_in('cat "$2" >> "$3"')
    assert copying.run(b"", {"x": X}, folder=tmp_path / "kept").ran
    with pytest.raises(ToolchainError, match="cannot prepare"):
        copying.run(b"", {"x": X}, folder=tmp_path / "kept")
    assert (tmp_path / "kept" / "output0.bin").read_bytes() == X.tobytes()


def test_the_option_overrides_the_setting(stand_in, tmp_path):
    stand_in("exit 0")
    found = find_simulators([f"ARCS={tmp_path}/bin"], {"LNNKB_SIMULATORS": f"arcs=/nowhere, venusA={tmp_path},"})
    assert {name: one.folder for name, one in found.items()} == dict.fromkeys(("arcs", "venusa"), tmp_path / "bin")


@pytest.mark.parametrize(
    ("values", "message"),
    [(["arcs"], "PLATFORM=DIR"), (["=a"], "PLATFORM=DIR"), (["a=b", "A=c"], "twice"), (["a=nowhere"], "test_thinker")],
)
def test_bad_simulator_values_name_their_fault(values, message):
    with pytest.raises((UsageError, ToolchainError), match=message):
        find_simulators(values, {})


@pytest.mark.parametrize("package", [b"", b"onnx", b"thinker10", b"thinker10" + b"\xff" * 200])
def test_what_is_no_package_is_refused(package):
    with pytest.raises(ToolchainError, match="package"):
        read_interface(package)
