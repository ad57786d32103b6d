"""`lnnkb profile` against independent answers: MACs from another source of shapes, and the ports of real packages."""

import argparse
import json
from collections import Counter
from math import prod
from pathlib import Path

import onnx
from onnx import helper

import lnnkb
from lnnkb.graph.reader import read_graph
from lnnkb.reference import NoReferenceError, evaluate, random_inputs
from lnnkb.toolchain.environment import find_packer_python
from lnnkb.toolchain.package import read_interface
from lnnkb.toolchain.packer import Packer

Shapes = dict[str, tuple[int, ...]]


def inferred_shapes(path: Path) -> Shapes:
    """For a float model: ONNX's own inference."""
    graph = onnx.shape_inference.infer_shapes(onnx.load(path), data_prop=True).graph
    values = {it.name: it.type.tensor_type for it in (*graph.input, *graph.value_info, *graph.output)}
    shapes = {name: tuple(dim.dim_value for dim in it.shape.dim) for name, it in values.items() if it.HasField("shape")}
    return {name: shape for name, shape in shapes.items() if all(shape)} | {
        tensor.name: tuple(tensor.dims) for tensor in graph.initializer
    }


def computed_shapes(path: Path) -> Shapes:
    """For an export: the arrays that come out when it is really computed."""
    graph = read_graph(path)
    return {name: value.data.shape for name, value in evaluate(graph, random_inputs(graph, 0)).items()}


def count(path: Path, shapes: Shapes) -> int:
    """From the operators' names and attributes, where `profile` goes by the records and the weights."""
    total = 0
    for node in onnx.load(path).graph.node:
        kind, given = node.op_type.lower(), {it.name: helper.get_attribute_value(it) for it in node.attribute}
        if not any(word in kind for word in ("conv", "linear", "gemm", "matmul", "bmm", "lstm", "gru")):
            continue
        if "quantize" in kind:
            continue
        x = shapes[node.input[0]]
        if "lstm" in kind or "gru" in kind:
            hidden, ways = given["hidden_size"], 2 if given.get("direction") == b"bidirectional" else 1
            total += ways * x[0] * x[1] * (4 if "lstm" in kind else 3) * hidden * (x[2] + hidden)
            continue
        y = shapes[node.output[0]]
        if "conv" in kind:
            positions = prod((x if "transpose" in kind else y)[2:])
            total += x[0] * positions * prod(given["kernel_shape"]) * x[1] * y[1] // given.get("group", 1)
        else:
            total += prod(y) * x[-1]
    return total


def compare_macs(models: list[Path]) -> bool:
    tally: Counter[str] = Counter()
    for path in models:
        ours = lnnkb.profile(path, "arcs").totals.macs
        try:
            theirs = count(path, (inferred_shapes if ".float." in path.name else computed_shapes)(path))
        except (KeyError, NoReferenceError):
            tally["no count at all" if ours is None else "no independent count"] += 1
            continue
        tally["agree" if ours == theirs else "differ"] += 1
        if ours != theirs:
            print(f"{path.name}: {ours} MACs, but {theirs} were counted")
    print(f"MACs of {len(models)} models: {dict(tally)}")
    return not tally["differ"]


def compare_ports(folders: list[Path], python: Path) -> bool:
    packages = ports = wrong = 0
    with Packer(python) as packer:
        release = lnnkb.Matrix().release_of_packer(packer.digest, packer.version)
        for folder in folders:
            for case in map(json.loads, (folder / "manifest.jsonl").read_text().splitlines()):
                path, platform, options = folder / case["model"], case["platform"], case["args"]
                if not (done := packer.pack(path, platform, options)).packed or not done.package:
                    continue
                real = read_interface(done.package)
                profile = lnnkb.profile(path, platform, toolchain=release, options=options)
                ours = [(it.name, it.dtype, it.shape, it.scale) for it in (*profile.inputs, *profile.outputs)]
                theirs = [
                    (it.name, it.dtype, list(it.shape), None if it.dtype in ("float32", "int64") else 2**it.exponent)
                    for it in (*real.inputs, *real.outputs)
                ]
                packages, ports, wrong = packages + 1, ports + len(theirs), wrong + (ours != theirs)
                if ours != theirs:
                    print(f"{path.name}: {ours}, but the package has {theirs}")
        print(f"Thinker {release}: {packages - wrong} of {packages} packages agree; they have {ports} ports")
    return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of models, each with its manifest.jsonl")
    parser.add_argument("--python", type=Path, help="the packer's Python")
    parser.add_argument("--only", choices=("macs", "ports"))
    arguments = parser.parse_args()
    models = [path for folder in arguments.folders for path in sorted(folder.glob("*.onnx"))]
    agree = arguments.only == "ports" or compare_macs(models)
    if arguments.only != "macs":
        if not (python := find_packer_python(lnnkb.Matrix(), arguments.python)):
            raise SystemExit("the packer is needed; run `lnnkb toolchain install`")
        agree &= compare_ports(arguments.folders, python)
    raise SystemExit(not agree)


if __name__ == "__main__":
    main()
