import json
import os
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

import lnnkb
from lnnkb import PackerOptions

ROOT = Path(lnnkb.__file__).parent.parent


def spawn(*arguments, python=(), **environment):
    command = [sys.executable, *python, "-m", "lnnkb", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env={**os.environ, **environment}, capture_output=True, check=False)


def test_the_json_contract(run, data):
    answer = json.loads(run("check", data / "resnet_stem7.arcs.onnx", "--format", "json").stdout)
    (report,) = answer["reports"]
    assert answer["format_version"] == 1
    assert {"model", "platform", "toolchain", "verdict", "stages", "nodes", "findings", "memory"} <= set(report)
    assert {"name", "op_type", "verdict", "path", "claim"} <= set(report["nodes"][0])
    finding_fields = {"rule", "severity", "stage", "node", "op_type", "message", "advice", "evidence", "affects"}
    assert finding_fields <= set(report["findings"][0])
    assert {"share_mem_bytes", "psram_bytes"} <= set(report["memory"])


def test_the_public_names_stay():
    released = {"check", "check_node", "query", "Matrix", "PackerOptions", "Report", "Finding", "NodeResult"}
    released |= {"MemoryUse", "OpenCondition", "LnnkbError", "ModelError", "RecordError", "UsageError"}
    assert released <= set(lnnkb.__all__) and all(hasattr(lnnkb, name) for name in lnnkb.__all__)


@pytest.mark.parametrize(
    ("output_format", "escaped"),
    [("text", r"\x1b[2J\n::error"), ("markdown", "&#60;script&#62;&#124;"), ("github", r"\n::error::100%25")],
)
def test_a_name_from_a_model_stays_text(run, data, tmp_path, output_format, escaped):
    model = onnx.load(data / "pool_max8.arcs.onnx")
    next(node for node in model.graph.node if node.op_type == "MaxPool").name = "<script>|\x1b[2J\n::error::100%"
    onnx.save(model, tmp_path / "m.onnx")
    text = run("check", tmp_path / "m.onnx", "--format", output_format).stdout
    assert escaped in text and "\x1b" not in text and "\n::error::" not in text


def test_check_imports_nothing_heavy(matrix, data):
    done = spawn("check", data / "tensor_chunk_v309.arcs.onnx", python=["-X", "importtime"])
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in done.stderr.decode().splitlines()}
    assert "click" in imported and not imported & {"onnx", "numpy", "pydantic", "ruamel", "rich", "jsonschema"}


def test_a_terminal_without_utf8(matrix, data):
    done = spawn("check", data / "resnet_stem7.arcs.onnx", "模型.onnx", PYTHONIOENCODING="ascii")
    assert done.returncode == 2 and b"pack - module" in done.stdout and rb"\u6a21" in done.stdout and not done.stderr


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_no_color(matrix, data, no_color, coloured):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "lnnkb", "check", data / "layer_conv2d.arcs.onnx"]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}, stdout=terminal)
    assert (b"\x1b[" in os.read(screen, 4096)) == coloured
    os.close(screen), os.close(terminal)


def test_a_closed_pipe_is_quiet(matrix, data):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "lnnkb", "check", data / "resnet_stem7.arcs.onnx"]
    done = subprocess.run(command, cwd=ROOT, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_concurrent_first_runs_share_a_cache(data, tmp_path):
    command = [sys.executable, "-m", "lnnkb", "check", data / "layer_conv2d.arcs.onnx", "--through", "pack"]
    environment = {**os.environ, "LNNKB_CACHE_DIR": str(tmp_path)}
    runs = [subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [it.wait() for it in runs] == [0, 0] and len(list(tmp_path.glob("*matrix*"))) == 1


def test_shell_completion(matrix):
    done = spawn(_LNNKB_COMPLETE="bash_complete", COMP_WORDS="lnnkb check -p ven", COMP_CWORD="3")
    assert done.stdout.split() == [b"plain,venus", b"plain,venusa"]


def test_options_round_trip():
    words = ["-c", "t=8:64:8,n=4", "--threshold4=65536", "-m", "params:SHARE-MEM", "--dma_prefetch", "no"]
    options = PackerOptions.parse(words)
    assert (options.dynamic_shape, options.dma_prefetch) == ({"t": (8, 64, 8), "n": (1, 4, 1)}, False)
    assert PackerOptions.parse(options.arguments()) == options


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-m", "params:share-memory"], "not one of share-mem"),
        (["-c", "t=8:4"], "minimum is above"),
        (["-c", "t=0:8:0"], "positive whole numbers"),
        (["--threshold4", "large"], "whole number of bytes"),
        (["--dump", "False"], "not a packer option"),
        (["--threshold4"], "needs a value"),
    ],
)
def test_a_bad_option_names_its_fault(words, cause):
    with pytest.raises(lnnkb.UsageError, match=cause):
        PackerOptions.parse(words)
