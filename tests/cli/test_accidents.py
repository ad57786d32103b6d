"""Typing errors, signals, closed streams and damaged files lose nothing, and end in one line."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import onnx
import pytest

import lnnkb

ROOT = Path(lnnkb.__file__).parent.parent
GOOD = "layer_conv2d.arcs.onnx"
PACKS = "echo package > model.pkg"


def start(*arguments, before="", **keywords):
    """The program in a process of its own, after the Python statements `before`."""
    code = f"import sys\n{before}\nfrom lnnkb.__main__ import main; main()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **keywords)


def ended(process):
    _, errors = process.communicate(timeout=120)
    return process.returncode, errors


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def finished_run(run, data, stand_in, tmp_path):
    stand_in(PACKS)
    run("gate", data / GOOD, "-o", tmp_path / "out")
    assert (tmp_path / "out/model.pkg").exists()
    return tmp_path / "out"


@pytest.mark.parametrize("words", [["typo.onnx"], [GOOD, "--input", "typo.npy"], [GOOD, "--log", "typo.log"]])
def test_an_unusable_call_keeps_the_run_before(run, data, finished_run, words):
    before = contents(finished_run)
    assert run("gate", data / words[0], *words[1:], "-o", finished_run).exit_code == 2
    assert contents(finished_run) == before


def test_an_unusable_call_makes_no_folder(run, no_tools, tmp_path):
    assert run("gate", "typo.onnx", "-o", tmp_path / "a/b").exit_code == 2 and not (tmp_path / "a").exists()


def test_a_full_disk_keeps_the_run_before(run, data, finished_run, monkeypatch):
    before, write = contents(finished_run), Path.write_bytes

    def fill(path, content):
        if path.name == "report.json":
            raise OSError(28, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill)
    assert "No space" in run("gate", data / GOOD, "-o", finished_run).output and contents(finished_run) == before


@pytest.mark.parametrize("name", [".DS_Store", "logs/.DS_Store", "Thumbs.db", "._report.md", ".lnnkb-partial/x"])
def test_what_a_file_manager_or_a_killed_run_left_is_no_obstacle(run, data, finished_run, name):
    (finished_run / name).parent.mkdir(exist_ok=True)
    (finished_run / name).write_bytes(b"\0")
    assert run("gate", data / GOOD, "-o", finished_run, "--through", "pack").exit_code == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_packer_and_keeps_the_run_before(data, finished_run, stand_in, tmp_path, number):
    before, started = contents(finished_run), tmp_path / "started"
    (scratch := tmp_path / "scratch").mkdir()
    stand_in(f"echo $$ > '{started}.new'; mv '{started}.new' '{started}'; exec sleep 600")
    # A test run in the background inherits ignored signals.
    heed = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); s.signal(s.SIGHUP, s.SIG_DFL)"
    process = start("gate", data / GOOD, "-o", finished_run, before=heed, env={**os.environ, "TMPDIR": str(scratch)})
    while not started.exists() and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(number)
    assert ended(process) == (128 + number, "lnnkb: interrupted\n")
    assert contents(finished_run) == before and not any(scratch.iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text()), 0)


def raising_on_import(module, error):
    return (
        f"class Finder:\n def find_spec(name, *_):\n  if name == {module!r}: raise {error}\n"
        "sys.meta_path.insert(0, Finder)"
    )


@pytest.mark.parametrize(
    ("module", "error", "status", "words"),
    [
        ("click", "KeyboardInterrupt", 130, ""),
        ("lnnkb.engine.pipeline", "KeyboardInterrupt", 130, "interrupted"),
        ("lnnkb.checking", "MemoryError", 2, "out of memory"),
        ("lnnkb.checking", "ZeroDivisionError", 70, "internal error (ZeroDivisionError"),
    ],
)
def test_no_failure_looks_like_a_verdict(module, error, status, words):
    found, errors = ended(start("check", "m.onnx", before=raising_on_import(module, error)))
    assert found == status and words in errors and errors.count("\n") <= 1


def test_closed_streams(matrix, data):
    status, errors = ended(start("triage", "--log", "-", preexec_fn=lambda: os.close(0)))
    assert status == 2 and "standard input is closed" in errors
    blocked = data / "resnet_stem7.arcs.onnx"
    assert ended(start("check", blocked, "--format", "json", preexec_fn=lambda: os.close(1))) == (1, "")


def test_logs_can_be_gated_without_posix(matrix, data, tmp_path):
    windows = (
        "import os, signal; sys.modules.update(fcntl=None, resource=None, termios=None, pty=None)\n"
        "del os.fork, os.openpty, os.killpg, signal.SIGHUP, signal.SIGKILL"
    )
    words = ["--log", data / "logs/tpacker-success.log", "-o", tmp_path / "out", "--through", "pack"]
    assert ended(start("gate", data / GOOD, *words, before=windows))[0] == 0 and (tmp_path / "out/report.md").exists()


@pytest.mark.parametrize("command", ["fix", "gate", "bundle"])
def test_an_output_that_is_a_loop_of_links(run, data, no_tools, tmp_path, command):
    (tmp_path / "loop").symlink_to("loop")
    done = run(command, data / GOOD, "-o", tmp_path / "loop")
    assert done.exit_code == 2 and "symbolic links" in done.output and (tmp_path / "loop").is_symlink()


@pytest.mark.parametrize("position", [8, 70, 120, -30])
def test_a_damaged_input_is_named(run, data, no_tools, tmp_path, position):
    np.savez_compressed(path := tmp_path / "x.npz", input=np.arange(2048.0))
    content = bytearray(path.read_bytes())
    content[position : position + 24] = b"\xff" * 24
    path.write_bytes(content)
    done = run("gate", data / GOOD, "-o", tmp_path / "out", "--input", path)
    assert done.exit_code == 2 and "x.npz" in done.output


@pytest.mark.parametrize("element_type", [8, 9, 14, 16, 17])
def test_fix_takes_an_input_of_any_type(data, matrix, element_type):
    model = onnx.load(data / "dscnn_k3.venus.onnx")
    model.graph.input[0].type.tensor_type.elem_type = element_type
    assert lnnkb.fix(model, toolchain="3.0.4", matrix=matrix).applied
