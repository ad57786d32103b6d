import hashlib
import json
import os
import shutil
import subprocess
from itertools import combinations

import numpy as np
import onnx
import pytest

from lnnkb.bundle.redact import redact, without_paths
from lnnkb.bundle.reduce import Cutter, shrink
from lnnkb.engine.settings import Settings
from lnnkb.graph.reader import read_graph
from lnnkb.graph.writer import to_proto
from lnnkb.triage.locate import Subject


@pytest.fixture
def bundle(packer, run, data, tmp_path):
    def make(model, *arguments):
        done = run("bundle", data / model, "--out-dir", tmp_path / "bundle", "--format", "json", *arguments)
        assert done.exit_code == 0, done.output
        return tmp_path / "bundle", json.loads(done.output)

    return make


def repeat(folder, tmp_path, **environment):
    """As its recipient would: moved, from another folder, without lnnkb's settings."""
    moved = shutil.move(folder, tmp_path / "it's a bundle")
    (elsewhere := tmp_path / "another folder").mkdir()
    environment = {"PATH": os.defpath, "HOME": str(elsewhere), **environment}
    done = subprocess.run(["sh", moved / "repro.sh"], cwd=elsewhere, env=environment, capture_output=True, text=True)
    assert not any(elsewhere.iterdir())
    return done


def test_a_refusal_is_cut_down_and_repeats(bundle, tmp_path):
    folder, manifest = bundle("resnet_stem7.arcs.onnx")
    assert [node.op_type for node in onnx.load(folder / "model.onnx").graph.node] == ["Quant", "QConvBN2d", "Dequant"]
    written = {it.relative_to(folder).as_posix(): it for it in folder.rglob("*") if it.is_file()}
    del written["bundle_manifest.json"]
    assert manifest["files"] == {name: hashlib.sha256(it.read_bytes()).hexdigest() for name, it in written.items()}
    done = repeat(folder, tmp_path)
    assert done.returncode == 1 and "Kernel width exceeds limit" in done.stdout


def test_any_run_of_nodes_can_be_cut_out_with_a_constant(matrix, data):
    subject = Subject(data / "act_silu.arcs.onnx", Settings(matrix, toolchain="3.0.4"))
    cutter = Cutter(read_graph(subject.path), subject.analysis.loaded)
    parts = [cutter.cut(nodes, needs_constant=True) for nodes in combinations(cutter.nodes, 2)]
    parts = [part for part in parts if part]
    assert any(node.name == "anchor" for part in parts for node in part.nodes)
    for part in parts:
        assert len(read_graph(to_proto(part, "part")).nodes) == len(part.nodes)


def test_the_part_keeps_its_platform_though_its_operator_names_none(bundle):
    folder, _ = bundle("pool_max8.arcs.onnx")
    assert "arcs" in [node.attributes.get("platform") for node in read_graph(folder / "model.onnx").nodes]


def test_a_redacted_bundle_holds_no_name_weight_or_path(bundle, packer, data, tmp_path):
    folder, manifest = bundle("resnet_stem7.arcs.onnx", "--redact")
    everything = b"".join(it.read_bytes() for it in folder.rglob("*") if it.is_file())
    graph = onnx.load(data / "resnet_stem7.arcs.onnx").graph
    secrets = [it.name.encode() for it in (*graph.node, *graph.initializer)]
    secrets += [it.raw_data[:24] for it in graph.initializer if len(set(it.raw_data[:24])) > 8]
    secrets += [b"resnet_stem7", os.fsencode(tmp_path), os.fsencode(packer.python.parent.parent)]
    assert manifest["redacted"] and not [it for it in secrets if it in everything]
    assert repeat(folder, tmp_path, TPACKER_PYTHON=str(packer.python)).returncode == 1


def test_a_missing_packer_is_not_taken_for_the_failure(bundle, tmp_path):
    folder, _ = bundle("pool_max8.arcs.onnx", "--search", "0")
    assert repeat(folder, tmp_path, TPACKER_PYTHON="false").returncode == 2


def test_a_model_that_does_not_fail_makes_no_bundle(run, data, no_tools, tmp_path):
    done = run("bundle", data / "layer_conv2d.arcs.onnx", "--out-dir", tmp_path / "bundle")
    assert done.exit_code == 2 and "nothing to bundle" in done.output


def test_the_search_keeps_just_the_nodes_that_fail_together(data):
    nodes = read_graph(data / "resnet_stem7.arcs.onnx").nodes
    needed = [nodes[2], nodes[-2]]
    assert shrink(nodes, nodes[5], lambda part: set(needed) <= set(part), 600) == (needed, True)
    assert shrink(nodes, None, lambda part: True, -1) == (nodes, False)


def test_redacted_weights_keep_their_range(data):
    graph = read_graph(data / "layer_conv2d.arcs.onnx")
    weight = next(tensor for tensor in graph.tensors() if tensor.constant and tensor.dtype == "int8")
    four_bits = [-8, 7] * (weight.size // 2)
    weight.load = lambda: four_bits
    redact(graph, 0, keep_scalars=False)
    assert weight.values != four_bits and (np.min(weight.values), np.max(weight.values)) == (-8, 7)


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ('File "/home/A B/env/tpacker/graph/Graph.py", line 3', 'File "tpacker/graph/Graph.py", line 3'),
        ("/home/ann/thinker/ops/iqsub.c:30 | a / b failed.", "iqsub.c:30 | a / b failed."),
    ],
)
def test_paths_lose_their_folders(line, left):
    assert without_paths(line) == left
