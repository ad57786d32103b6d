import json
import shutil
import sys
from collections import defaultdict

import pytest

import lnnkb
from lnnkb.records.matrix import Matrix
from lnnkb.review.scan_inventory import Device, read_thinker
from lnnkb.toolchain.packer import Packer


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def replace(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def checkout(packer, tmp_path):
    """A copy of the installed packer, laid out as in Thinker's repository."""
    root = tmp_path / "thinker"
    shutil.copytree(packer.folder, root / "tools/tpacker", ignore=shutil.ignore_patterns("__pycache__"))
    return write(root, {"tools/setup.py": f"setup(name='thinker', version='{packer.version}')"})


@pytest.fixture
def widened(checkout):
    """Its softmax takes twice as many entries."""
    path = checkout / "tools/tpacker/graph_analysis/ops/SoftmaxInt.py"
    path.write_text(path.read_text("utf-8").replace("2048", "4096"), "utf-8")
    return checkout


def test_verify_reports_exactly_the_limit_that_changed(run, widened):
    before = contents(widened)
    arguments = ("SoftmaxInt", "LogSoftmaxInt", "Relu", "-p", "arcs", "--check", "--format", "json")
    result = run("verify", *arguments, "--toolchain-root", widened)
    answer = json.loads(result.stdout)
    assert result.exit_code == 1 and answer["measured"] > 10 and len(answer["problems"]) == 1
    assert answer["drift"] == [
        {
            "rule": "SoftmaxInt/length",
            "platform": "arcs",
            "direction": "looser",
            "seen": "the probe with 2049 features: packed",
        }
    ]
    assert contents(widened) == before


def test_verify_tells_a_tighter_limit(run, checkout):
    path = checkout / "tools/tpacker/graph_analysis/ops/SoftmaxInt.py"
    path.write_text(path.read_text("utf-8").replace("2048", "1024"), "utf-8")
    result = run("verify", "SoftmaxInt/length", "-p", "arcs", "--check", "--toolchain-root", checkout)
    assert "arcs · SoftmaxInt/length: tighter; the probe with 2048 features: refused" in result.stdout


def test_an_unrecorded_release_is_measured_and_kept_only_when_asked(run, widened, matrix_copy):
    replace(widened / "tools/setup.py", "3.0.4", "3.0.4.1")
    arguments = ("verify", "SoftmaxInt", "-p", "arcs", "--toolchain-root", widened, "--matrix", matrix_copy)
    before = contents(matrix_copy)
    result = run(*arguments)
    assert "SoftmaxInt/length: looser" in result.stdout and "toolchain measure" in result.stdout
    assert contents(matrix_copy) == before

    assert run(*arguments, "--add-release").exit_code == 1
    changed = {path.as_posix() for path, content in contents(matrix_copy).items() if content != before.get(path)}
    assert changed == {"releases/3.0.4.1.yaml", "evidence/operators/SoftmaxInt.json", "evidence/tools/3.0.4.1.json"}
    matrix = Matrix(matrix_copy)
    assert "3.0.4.1" not in matrix.measured_releases
    levels = matrix.rules("SoftmaxInt/length")[0].evidence
    assert (levels["3.0.4/arcs"], levels["3.0.4.1/arcs"], levels["3.0.4.1/venus"]) == ("packed", "contradicted", "none")
    assert matrix.rules("SoftmaxInt/direct")[-1].evidence["3.0.4.1/arcs"] == "packed"


def test_a_fork_gets_a_matrix_of_its_own(run, checkout, data, tmp_path):
    out = tmp_path / "ours"
    arguments = ("Relu", "-p", "arcs", "--toolchain-root", checkout, "--toolchain", "3.0.4+ours", "--out-dir", out)
    assert run("verify", *arguments).exit_code == 0
    assert "3.0.4+ours" in (out / "evidence/operators/Relu.json").read_text()
    result = run("check", data / "layer_conv2d.arcs.onnx", "--matrix", out, "--toolchain", "3.0.4+ours")
    assert result.exit_code == 3 and "with Thinker 3.0.4+ours" in result.stdout
    again = run("verify", *arguments)
    assert again.exit_code == 2 and "not an empty folder" in again.stderr


def test_measure_finds_a_new_kernel_limit_and_memory_size(run, checkout, probe, tmp_path):
    package, out = checkout / "tools/tpacker", tmp_path / "ours"
    convolution = package / "graph_analysis/ops/Conv2dInt.py"
    convolution.write_text(convolution.read_text("utf-8").replace("] <= 5,", "] <= 7,"), "utf-8")
    replace(package / "devices/arcs.py", "384 * 1024", "512 * 1024")
    replace(package / "graph_analysis/ops/SoftmaxInt.py", "[axis] <= 2048", "[axis] <= 4096")
    # Clip has gained a kernel, whose own check refuses the probe.
    replace(package / "graph_analysis/ops/Clip.py", "Input must be int8, int16, or int32", "Bounds must be integers")
    result = run(
        "toolchain", "measure", "--toolchain-root", checkout, "-p", "arcs", "--name", "3.0.4+ours", "--out-dir", out
    )
    assert result.exit_code == 0
    assert "share_mem_bytes: 393216 → 524288" in result.stdout and "Conv2dInt/kernel: at most 5 → 7" in result.stdout

    def judged(operator, **changes):
        return lnnkb.check(probe(operator, **changes).model, toolchain="3.0.4+ours", matrix=matrix)

    matrix = Matrix(out)
    kernels = [judged("Conv2dInt", kernel_shape=[side, side]) for side in (7, 8)]
    assert [report.stages["pack"] for report in kernels] == ["pass", "fail"]
    assert kernels[0].memory.share_mem_capacity == 524288
    assert "Clip/refused: it may have gained a kernel" in result.stdout
    assert [judged(operator).stages["pack"] for operator in ("Clip", "Elu")] == ["unknown", "fail"]
    # A limit within an expression is not searched for, and leaves only the models beyond it unknown.
    assert [judged("SoftmaxInt", F=length).stages["pack"] for length in (2048, 3000)] == ["pass", "unknown"]


def test_an_interrupted_measurement_goes_on_where_it_stopped(run, packer, tmp_path, monkeypatch):
    real, packed = Packer.pack, defaultdict(list)

    def pack(self, model, *arguments):
        # Counted by packer, since the first run's thread may still take a job as the second run starts.
        if len(packed[self]) == 5:
            raise KeyboardInterrupt
        packed[self].append((model.SerializeToString(), *map(str, arguments)))
        return real(self, model, *arguments)

    monkeypatch.setattr(Packer, "pack", pack)
    arguments = ("toolchain", "measure", "-j", "1", "--name", "3.0.4+ours", "--out-dir", tmp_path / "ours")
    assert run(*arguments).exit_code == 130
    assert "Going on from" in run(*arguments).stderr
    runs = [one for of_packer in packed.values() for one in of_packer]
    assert len(runs) == len(set(runs)) == 10


def test_measure_leaves_a_foreign_folder_alone(run, tmp_path):
    result = run("toolchain", "measure", "--name", "3.1.0", "--out-dir", write(tmp_path, {"notes.txt": ""}))
    assert result.exit_code == 2 and "neither empty nor" in result.stderr


def test_verify_names_what_is_wrong_with_a_checkout(run, checkout, tmp_path):
    def complaint(*arguments):
        result = run("verify", "Relu", "--check", *arguments)
        assert result.exit_code == 2
        return result.stderr

    assert "no tpacker" in complaint("--toolchain-root", write(tmp_path / "other", {"README": ""}))
    assert "not a release number" in complaint("--toolchain-root", checkout, "--toolchain", "newest")
    (checkout / "tools/setup.py").unlink()
    write(checkout, {"tools/tpacker/ours.py": ""})
    assert "states no release" in complaint("--toolchain-root", checkout)


def test_the_installed_packer_agrees_with_the_records(run, packer):
    result = run("scan", "--python", packer.python, "--format", "json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["differences"], answer["unread"]) == (0, [], [])
    assert answer["thinker"]["operators"] == packer.operators


def test_scan_reports_each_difference(run, checkout):
    package = checkout / "tools/tpacker"
    replace(checkout / "tools/setup.py", "3.0.4", "3.0.4.1")
    replace(package / "devices/arcs.py", "384 * 1024", "512 * 1024")
    replace(package / "devices/arcs.py", '"ArgMax"', '"Resize"')
    replace(package / "load_model.py", "QLayerNorm2d", "QLayerNorm")
    result = run("scan", "--toolchain-root", checkout, "--format", "json")
    assert result.exit_code == 1
    assert [(it["platform"], it["subject"], it["found"]) for it in json.loads(result.stdout)["differences"]] == [
        (None, "release", "3.0.4.1"),
        (None, "QLayerNorm", "known to the packer"),
        (None, "QLayerNorm2d", "unknown to the packer"),
        ("arcs", "shared memory", "524288 bytes"),
        ("arcs", "ArgMax", "not listed"),
        ("arcs", "Resize", "listed"),
    ]


def test_the_source_is_read_and_not_run(tmp_path):
    files = {
        "__init__.py": "raise SystemExit(9)\nfrom .ops import *\nfrom .devices.chip import *",
        "ops/__init__.py": "from . import used",
        "ops/used.py": "@register_op\nclass Plain: ...\n@register_op('Named')\nclass Other: ...",
        "ops/unused.py": "@register_op\nclass NeverImported: ...",
        "devices/chip.py": "C = {'sram_size': 3 * 1024, 'psram_size': size(), 'supported_operators': ['Plain']}",
    }
    found = read_thinker(write(tmp_path / "tpacker", files))
    assert found.operators == ["Named", "Plain"]
    assert found.devices == {"chip": Device(3072, None, ["Plain"])}


def test_what_cannot_be_read_is_not_called_equal(run, tmp_path):
    result = run("scan", "--toolchain-root", write(tmp_path, {"tpacker/__init__.py": ""}))
    assert result.exit_code == 3 and "could not be read: Thinker's operator registry" in result.stdout


def test_scan_reads_linger(run, tmp_path):
    files = {
        "linger/setup.py": "setup(version='3.2.0')",
        "linger/linger/__init__.py": "class PlatForm(Enum):\n    arcs = 1\n    pluto = 2",
        "linger/linger/q.py": "@register_qmodule(torch.nn.Conv2d)\n@register_qmodule(nn.Novel)\nclass Q: ...",
    }
    result = run("scan", "--toolchain-root", write(tmp_path, files))
    assert result.exit_code == 1 and "2 differences" in result.stdout
    assert all(part in result.stdout for part in ("release: 3.2.0", "nn.Novel: quantized", "also offers pluto"))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "found neither"),
        ({"tpacker/__init__.py": "def"}, "not valid Python"),
        ({"a/tpacker/__init__.py": "", "b/tpacker/__init__.py": ""}, "name one of them"),
    ],
)
def test_scan_names_what_is_wrong_with_a_folder(run, tmp_path, files, cause):
    result = run("scan", "--toolchain-root", write(tmp_path, files))
    assert result.exit_code == 2 and cause in result.stderr


def test_scan_names_what_is_wrong_with_a_python(run, tmp_path):
    assert "cannot start" in run("scan", "--python", tmp_path / "absent").stderr
    assert "is not a folder" in run("scan", "--toolchain-root", sys.executable).stderr


def test_checking_a_release_that_was_only_read_says_once_that_evidence_is_missing(run, packer):
    result = run("verify", "Reshape", "-p", "arcs", "--check", "--toolchain", "3.0.14")
    assert result.exit_code == 1 and result.stdout.count("missing") == 1
