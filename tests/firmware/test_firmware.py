"""The generated C against a stand-in that computes nothing, and against the real runtime where there is one."""

import ctypes
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest
from click.testing import CliRunner

from lnnkb.cli.main import cli
from lnnkb.evidence.probes import build_probe
from lnnkb.firmware.ports import identifiers
from lnnkb.graph.ports import store_states, stored_states
from lnnkb.reference.values import quantize

STAND_IN = Path(__file__).with_name("stand_in")
BOARD = Path(__file__).parents[2] / "benchmarks/firmware_board.c"
STRICT = ["cc", "-std=c99", "-O1", "-Wall", "-Wextra", "-Werror"]
ODD_NAME = 'y"*/ ??/\\n#error'
ARGUMENT, RELEASE, PACKAGE, POOL, NOT_READY, OUTPUT = range(-2, -8, -1)

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")


@pytest.fixture(scope="module")
def release(matrix, packer):
    return matrix.release_of_packer(packer.digest, packer.version)


@pytest.fixture(scope="module")
def write_firmware(release):
    def write(model, folder, *options):
        words = ["firmware", model, "--name", "model", "-o", folder, "--toolchain", release, *options]
        return CliRunner().invoke(cli, [*map(str, words)], catch_exceptions=False)

    return write


@pytest.fixture(scope="module")
def stream(matrix, release, write_firmware, tmp_path_factory):
    """The folder and the JSON of a causal convolution, with a name that would break C, and one in Chinese."""
    folder = tmp_path_factory.mktemp("stream")
    recipe = next(recipe for block in matrix.blocks for recipe in block.recipes if recipe.id == "causal-convolution")
    model = build_probe(matrix, recipe.operator, recipe.probe, "arcs", release).model
    states = stored_states(model)
    result = next(output for output in model.graph.output if output.name not in states.values())
    next(node for node in model.graph.node if node.output[0] == result.name).output[0] = ODD_NAME
    result.name = ODD_NAME
    ((fed, kept),) = states.items()
    next(node for node in model.graph.node if fed in node.input).input[0] = "历史"
    next(port for port in model.graph.input if port.name == fed).name = "历史"
    store_states(model, {"历史": kept})
    onnx.save(model, folder / "model.onnx")
    written = write_firmware(folder / "model.onnx", folder / "out", "--format", "json", "--calls", 4)
    assert written.exit_code == 0, written.output
    return folder / "out", json.loads(written.stdout)


class Board:
    def __init__(self, folder, facts, library):
        compiled = library.with_suffix(".o")
        subprocess.run([*STRICT, "-fPIC", f"-I{STAND_IN}", "-c", folder / "model.c", "-o", compiled], check=True)
        subprocess.run(["cc", "-shared", "-fPIC", STAND_IN / "runtime.c", compiled, "-o", library], check=True)
        self.c, self.facts = ctypes.CDLL(str(library)), facts
        self.package = self._aligned(facts["package_bytes"])
        self.package[:] = np.fromfile(folder / "model.pkg", np.uint8)
        self.pools = [self._aligned(facts[size]) for size in ("share_mem_bytes", "simulator_psram_bytes")]
        self.inputs, self.outputs = (self.array(name, ctypes.c_int8 * 4096 * 4) for name in ("inputs", "outputs"))
        for role in ("input", "output"):
            for port in facts[f"{role}s"]:
                self.array(f"{role}_bytes", ctypes.c_uint32 * 4)[port["index"]] = np.prod(port["shape"])

    @staticmethod
    def _aligned(size):
        room = np.zeros(size + 64, np.uint8)
        return room[-room.ctypes.data % 64 :][:size]

    def array(self, name, kind):
        return np.ctypeslib.as_array(kind.in_dll(self.c, name))

    def init(self, release=None, shared_bytes=None, offset=0):
        (ctypes.c_char * 16).in_dll(self.c, "version").value = (release or self.facts["toolchain"]).encode()
        ctypes.c_uint32.in_dll(self.c, "shared_bytes").value = shared_bytes or self.facts["share_mem_bytes"]
        return self.c.model_init(self.package.ctypes, self.pools[0][offset:].ctypes, self.pools[1].ctypes)

    def port(self, role, *, state):
        return next(port for port in self.facts[role] if (port["state"] is not None) == state)


@pytest.fixture(scope="module")
def board(stream, tmp_path_factory):
    return Board(*stream, tmp_path_factory.mktemp("board") / "board.so")


def test_a_state_goes_back_in_until_it_is_reset(board):
    fed, kept = (board.port(role, state=True) for role in ("inputs", "outputs"))
    size, chunk, result = np.prod(fed["shape"]), np.full(4096, 3, np.int8), np.zeros(4096, np.int8)
    board.outputs[:], board.outputs[kept["index"]] = 5, 7
    assert board.init() == 0
    seen = []
    for call in range(3):
        if call == 2:
            board.c.model_reset()
        assert board.c.model_run(chunk.ctypes, result.ctypes) == 0
        seen.append(set(board.inputs[fed["index"], :size]))
    assert seen == [{0}, {7}, {0}]
    assert board.inputs[board.port("inputs", state=False)["index"], 0] == 3
    assert result.sum() == 5 * np.prod(board.port("outputs", state=False)["shape"])


def test_init_refuses_what_would_fail_later(board):
    assert board.init(release="2.1.0") == RELEASE == board.c.model_self_test()
    assert board.c.model_run(board.package.ctypes, None) == NOT_READY
    assert board.init(shared_bytes=board.facts["share_mem_bytes"] + 16) == POOL
    assert board.init(offset=16) == ARGUMENT
    for at in (20, -1):
        board.package[at] ^= 1
        assert board.init() == PACKAGE
        board.package[at] ^= 1


def test_the_self_test_fails_on_other_values_and_passes_on_a_status(board):
    assert (board.init(), board.c.model_self_test()) == (0, OUTPUT)
    ctypes.c_int.in_dll(board.c, "forward_status").value = 40002
    assert board.c.model_self_test() == 40002
    ctypes.c_int.in_dll(board.c, "forward_status").value = 0


def test_quantizing_rounds_and_saturates_as_the_reference_does(board):
    port = board.port("inputs", state=False)
    real = np.array([*np.arange(-140, 140, 0.25), 0.49999997, -1e-9, 1e30, -1e30, np.nan], np.float32) / port["scale"]
    steps = np.ones(real.size, np.int8)
    getattr(board.c, f"model_quantize_{port['identifier']}")(real.ctypes, steps.ctypes, ctypes.c_size_t(real.size))
    assert np.array_equal(steps, quantize(real, port["scale"], 8).data)


def test_a_name_from_the_model_stays_text(stream, tmp_path):
    folder, facts = stream
    port = next(port for port in facts["outputs"] if port["name"] == ODD_NAME)
    macro = f"MODEL_OUTPUT_{port['identifier'].upper()}_NAME"
    (tmp_path / "main.c").write_text(f'#include <stdio.h>\n#include "model.h"\nint main(void) {{ puts({macro}); }}\n')
    subprocess.run([*STRICT, f"-I{folder}", tmp_path / "main.c", "-o", tmp_path / "main"], check=True)
    assert subprocess.check_output([tmp_path / "main"], text=True) == f"{ODD_NAME}\n"


def test_names_that_read_alike_get_different_identifiers():
    assert len({*identifiers(["a.b", "a_b", "A/B", "a_b_1", "输入", "输出", "4"])}) == 7


def test_the_real_runtime_passes_in_fenced_pools(stream, simulator, tmp_path):
    if not (headers := simulator.folder.parent / "executor/include").is_dir():
        pytest.skip("the simulator's folder has no headers")
    folder, program = stream[0], tmp_path / "board"
    linked = [f"-L{simulator.folder}", f"-Wl,-rpath,{simulator.folder}", "-lthinker", "-lm"]
    subprocess.run(
        [*STRICT, f"-I{headers}", f"-I{folder}", folder / "model.c", BOARD, *linked, "-o", program], check=True
    )
    assert "calls=4/4 result=pass" in subprocess.check_output([program, folder / "model.pkg"], text=True, cwd=tmp_path)


def test_a_dynamic_axis_takes_only_the_sizes_that_were_packed(write_firmware, data, tmp_path):
    written = write_firmware(data / "tdnn_dyn.arcs.onnx", tmp_path / "out", "-c", "t=8:64:8", "--format", "json")
    board = Board(tmp_path / "out", json.loads(written.stdout), tmp_path / "board.so")
    size = ctypes.c_uint32.in_dll(board.c, "axis_size")
    assert (board.init(), size.value) == (0, 64)
    assert [board.c.model_resize(frames) for frames in (0, 12, 72, 16)] == [ARGUMENT, ARGUMENT, ARGUMENT, 0]
    board.c.model_self_test()
    assert size.value == 16


def test_a_model_that_is_not_supported_is_refused_unless_forced(write_firmware, data, tmp_path):
    arguments = (data / "layer_conv2d.arcs.onnx", tmp_path / "out", "--max-psram-buffers", "1KB")
    refused = write_firmware(*arguments)
    assert (refused.exit_code, "Budget/psram-buffers" in refused.stdout, (tmp_path / "out").exists()) == (
        1,
        True,
        False,
    )
    assert write_firmware(*arguments, "--force").exit_code == 0
    assert "these files were forced" in (tmp_path / "out/README.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["../kws", "2nd", "my-model", "string", ""])
def test_the_name_must_suit_c(run, data, tmp_path, name):
    result = run("firmware", data / "layer_conv2d.arcs.onnx", "--name", name, "-o", tmp_path / "out")
    assert (result.exit_code, "--name" in result.stderr) == (2, True)
