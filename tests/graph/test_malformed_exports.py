"""An export that was damaged afterwards is never passed. The rules' own probes hold each kind to the real packer."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import lnnkb
from lnnkb.evidence.differential.draw import Drawing
from lnnkb.evidence.differential.mutants import Mutants, MutantTrial
from lnnkb.evidence.differential.mutate import mutate


@pytest.fixture
def check(matrix):
    return lambda model, **more: lnnkb.check(model, "arcs", toolchain="3.0.4", matrix=matrix, **more)


@pytest.fixture
def export(data):
    return onnx.load(data / "layer_conv2d.arcs.onnx")


@pytest.mark.parametrize(
    ("operator", "changes", "clause"),
    [
        ("AvgPool2dInt", {"pads": [0, 0, 0]}, "pads has 3 values"),
        ("MaxPool", {"strides": [2, 2, 2]}, "strides has 3 values"),
        ("ConvTranspose2dInt", {"output_padding": [0, -1]}, "output_padding has the value -1"),
        ("Expand", {"shape": "int64[1, 4] = [1, 8, 4, 4]"}, "is no list"),
        ("Unsqueeze", {"axes": [0, 0]}, "names an axis twice"),
    ],
)
@pytest.mark.release("3.0.4")
def test_a_node_that_breaks_its_definition(judged, operator, changes, clause):
    (finding,) = (it for it in judged(operator, **changes).errors("pack") if it.node == "subject")
    assert finding.rule == "Node/definition" and clause in finding.message


@pytest.mark.parametrize(("index", "blocked"), [(-4, False), (3, False), (4, True), (-5, True)])
def test_a_folded_index_must_lie_within_the_shape(check, export, index, blocked):
    result = export.graph.node[1].output[0]
    export.graph.initializer.append(numpy_helper.from_array(np.array([index]), "index"))
    export.graph.initializer.append(numpy_helper.from_array(np.array([-1]), "rest"))
    last = export.graph.node.pop()
    last.input[0] = "flat"
    steps = [("Shape", [result], "sizes"), ("Gather", ["sizes", "index"], "size"), ("Concat", ["size", "rest"], "new")]
    export.graph.node.extend(helper.make_node(op, inputs, [out], axis=0) for op, inputs, out in steps)
    export.graph.node.extend([helper.make_node("Reshape", [result, "new"], ["flat"]), last])
    assert [it.node for it in check(export).errors("pack")] == ["Gather_size"] * blocked


@pytest.mark.parametrize(("name", "passes"), [("seq-len", False), ("帧" * 11, False), ("帧", True)])
def test_the_name_of_a_dynamic_dimension(check, export, name, passes):
    export.graph.input[0].type.tensor_type.shape.dim[2].dim_param = name
    errors = check(export, options=["-c", f"{name}=8:16:8"]).errors("pack")
    assert [it.rule for it in errors] == ([] if passes else ["Graph/dimension-name"])


def test_nodes_of_one_name_get_the_packers_names(check, export):
    for node in export.graph.node:
        node.name = "same"
    report = check(export)
    assert report.verdict == "supported" and [it.name for it in report.nodes][::2] == ["same", "Dequant_output"]


def test_fix_sorts_the_nodes(matrix, check, probe):
    unsorted = probe("Conv2dInt", damage="nodes-reversed").model
    assert [it.rule for it in check(unsorted).errors()] == ["Graph/node-order"]
    fix = lnnkb.fix(unsorted, toolchain="3.0.4", matrix=matrix)
    assert fix.report.verdict == "supported"
    assert [node.op_type for node in fix.model.graph.node] == ["Quant", "Conv2dInt", "Dequant"]


def test_a_text_file_with_a_no_break_space_names_it(tmp_path):
    (tmp_path / "m.onnxtxt").write_text("<ir_version: 7>\ng (float[1]\xa0x) => (float[1] y) {y = Relu(x)}", "utf-8")
    with pytest.raises(lnnkb.ModelError, match=r"line: 2.*<no-break space>"):
        lnnkb.check(tmp_path / "m.onnxtxt", "arcs")


def test_a_mutant_differs_from_its_original_and_repeats(export):
    for seed in range(40):
        original = Drawing(seed, "export", "arcs", export, lnnkb.PackerOptions())
        mutant = mutate(original)
        assert (mutant.model, mutant.options) != (export, original.options) and mutate(original) == mutant


def test_only_a_wrong_pass_or_a_crash_disagrees():
    trials = [(said, packed) for said in ("pass", "unknown", "fail", "unusable", "crash") for packed in (True, False)]
    disagreeing = [trial for trial in trials if MutantTrial(None, *trial, "").disagreement()]
    assert disagreeing == [("pass", False), ("crash", True), ("crash", False)]


def test_mutants_against_the_real_packer(matrix, packer, data):
    release = matrix.release_of_packer(packer.digest, packer.version)
    mutants = Mutants(matrix, release, ["arcs"], [data / "layer_conv2d.arcs.onnx"])
    trials = [mutants.trial(seed, packer, 60) for seed in range(12)]
    assert {trial.packed for trial in trials} == {True, False} and not any(trial.disagreement() for trial in trials)


def halved_by_size(probe):
    """`pool(x).view(1, 8, t // 2, 8)`, with t from the shape of x."""
    model = probe("MaxPool", H="t", options="-c t=8:16:8", anchor=False, dequant=False).model
    graph, pooled = model.graph, model.graph.output[0].name
    for name, values in {"axis": [2], "two": [2], "front": [1, 8], "back": [8]}.items():
        graph.initializer.append(numpy_helper.from_array(np.array(values), name))
    graph.node.extend(
        [
            helper.make_node("Shape", [graph.node[0].output[0]], ["sizes"]),
            helper.make_node("Gather", ["sizes", "axis"], ["t"], axis=0),
            helper.make_node("Div", ["t", "two"], ["half"]),
            helper.make_node("Concat", ["front", "half", "back"], ["new"], axis=0),
            helper.make_node("Reshape", [pooled, "new"], ["y"]),
        ]
    )
    graph.output[0].name = "y"
    return model


@pytest.mark.parametrize(
    ("bounds", "packs"), [("8:16:8", True), ("8:16:2", True), ("8:16:1", False), ("6:18:3", False)]
)
def test_a_divided_size_is_not_floored_by_the_packer(check, probe, packer, bounds, packs):
    model, options = halved_by_size(probe), ["-c", f"t={bounds}"]
    assert packer.pack(model, "arcs", options).packed == packs
    assert check(model, options=options).stages["pack"] == ("pass" if packs else "fail")
