import json

import onnx
import pytest

import lnnkb


def pack_errors(report):
    return [(finding.rule, finding.node) for finding in report.errors("pack")]


def test_every_fault_is_shown_in_one_run(matrix, data):
    report = lnnkb.check(data / "resnet_stem7.arcs.onnx", matrix=matrix)
    stem, shortcut = report.errors("pack")
    assert (stem.rule, stem.observed, stem.evidence) == ("Conv2dInt/kernel", {"kernel_shape": "7x7"}, "packed")
    assert stem.node.startswith("/0/0.0/") and "1 to 5" in stem.limit and stem.advice
    assert shortcut.rule == "Conv2dInt/kernel-covers-stride" and "/sc/" in shortcut.node
    assert (report.verdict, report.stages["export"], report.stages["pack"]) == ("blocked", "pass", "fail")


@pytest.mark.release("3.0.4")
def test_repeats_are_grouped_in_text_but_not_in_json(run, data):
    model = data / "dscnn_k3.venus.onnx"
    findings = json.loads(run("check", model, "--format", "json").stdout)["reports"][0]["findings"]
    assert sum(finding["rule"] == "Conv2dInt/platform-quant" for finding in findings) > 3
    text = run("check", model).stdout
    assert text.count("error[Conv2dInt/platform-quant]") == 1 and "platform_quant is missing" in text


@pytest.mark.parametrize(
    ("model", "platform", "options", "share_mem"),
    [
        ("layer_conv2d.arcs", None, [], 4704),
        ("layer_conv2d.arcs", "ARCS", ["--dma_prefetch", "False"], 4096),
        ("layer_conv2d.arcs", None, ["-m", "params:share-mem"], 4704),
        ("layer_conv2d.arcs", None, ["--threshold4=2047"], 2656),
    ],
)
def test_memory_follows_the_options(matrix, data, model, platform, options, share_mem):
    report = lnnkb.check(data / f"{model}.onnx", platform, options=options, matrix=matrix)
    assert (report.stages["pack"], report.memory.share_mem_bytes) == ("pass", share_mem)


def test_overflow_names_what_presses_most(judged):
    report = judged("LinearInt", K=2048, M=256)
    (finding,) = report.errors("pack")
    assert (finding.rule, finding.node, finding.affects) == ("Graph/share-mem", None, ["subject"])
    assert "pressure is from dma" in finding.message
    assert report.memory.share_mem_bytes > report.memory.share_mem_capacity


@pytest.mark.release("3.0.4")
def test_a_float_operator_is_the_finding_not_the_dequant_after_it(matrix, data):
    (finding,) = lnnkb.check(data / "act_silu.arcs.onnx", matrix=matrix).errors("pack")
    assert (finding.rule, finding.op_type) == ("Mul/unlisted", "Mul")
    assert finding.affects[0] == "Dequant_Dequant_2.weight_output"


def test_inference_goes_on_past_a_blocked_node(judged):
    after = [{"op": "Conv2dInt", "kernel_shape": [7, 7], "pads": [3, 3, 3, 3]}]
    assert [rule for rule, _ in pack_errors(judged("LeakyRelu", after=after))] == [
        "LeakyRelu/unregistered",
        "Conv2dInt/kernel",
    ]


@pytest.mark.release("3.0.4")
def test_a_node_without_a_platform_is_judged_as_venus_first(matrix, data, judged):
    (finding,) = lnnkb.check(data / "pool_max8.arcs.onnx", matrix=matrix).errors("pack")
    assert finding.rule == "MaxPool/kernel" and "judges it as on venus" in finding.message
    stated = [{"op": "MaxPool", "kernel_shape": [8, 8], "platform": "arcs"}]
    assert judged("Conv2dInt", after=stated).stages["pack"] == "pass"


def test_no_platform_is_assumed(run, data):
    result = run("check", data / "dscnn_k3_v111.venus.onnx")
    assert result.exit_code == 2 and "pass -p" in result.stdout


def test_a_graph_that_names_no_platform_is_venus_to_the_packer(matrix, data):
    model = data / "dscnn_k3_v111.venus.onnx"
    assert lnnkb.check(model, "venus", matrix=matrix).stages["pack"] == "pass"
    report = lnnkb.check(model, "arcs", matrix=matrix)
    assert pack_errors(report) == [("Graph/platform", None)] and report.stages["export"] == "pass"


def test_a_dimension_without_a_value_says_what_to_pass(matrix, data):
    model = data / "dscnn_dynbatch.arcs.onnx"
    report = lnnkb.check(model, matrix=matrix)
    (finding,) = report.errors("pack")
    assert "batch_size" in finding.message and "-c NAME=" in finding.advice and report.memory is None
    assert lnnkb.check(model, options=["-c", "batch_size=1:1:1"], matrix=matrix).stages["pack"] == "pass"


def test_input_shape_judges_one_size_and_says_what_the_packer_needs(matrix, data):
    model = data / "tdnn_dyn.arcs.onnx"
    channels = onnx.load(model).graph.input[0].type.tensor_type.shape.dim[1].dim_value
    report = lnnkb.check(model, input_shapes={"input": [1, channels, 64]}, matrix=matrix)
    at_maximum = lnnkb.check(model, options=["-c", "t=8:64:8"], matrix=matrix)
    assert report.memory.share_mem_bytes == at_maximum.memory.share_mem_bytes
    assert any("-c t=64:64:1" in note for note in report.notes)
    with pytest.raises(lnnkb.UsageError, match="no input 'x'"):
        lnnkb.check(model, input_shapes={"x": [1]}, matrix=matrix)


def test_all_four_path_kinds(matrix, data, judged):
    def paths(report):
        return {node.op_type: node.path for node in report.nodes}

    chunk = paths(lnnkb.check(data / "tensor_chunk_v309.arcs.onnx", matrix=matrix))
    assert (chunk["Slice"], chunk["Quant"]) == ("end-to-end", "fusion-only")
    assert paths(judged("Conv2dInt", group=2))["Conv2dInt"] == "decomposition"
    assert paths(judged("Relu", before=["Conv2dInt"]))["Relu"] == "fusion-only"
    assert paths(judged("Relu", before=["LinearInt"]))["Relu"] == "end-to-end"
    assert paths(judged("Clip"))["Clip"] == "definition-only"


def test_a_decomposition_is_checked_and_blamed_on_the_users_node(judged):
    (finding,) = judged("Conv2dInt", C=36, M=36, group=9).errors("pack")
    assert (finding.rule, finding.node, finding.op_type) == ("Split/parts", "subject", "Conv2dInt")


def test_dead_nodes_are_not_judged(matrix, probe):
    model = probe("Conv2dInt").model
    model.graph.node.append(onnx.helper.make_node("Erf", ["input"], ["unused"], "dead"))
    report = lnnkb.check(model, matrix=matrix)
    assert report.stages["pack"] == "pass" and "dead" in [node.name for node in report.nodes]


def test_a_cut_spares_only_what_the_packer_checks_late(judged):
    cut = "--outputs subject.out"
    assert judged("Conv2dInt", after=["Resize"], options=cut).stages["pack"] == "pass"
    assert judged("Conv2dInt", after=["Erf"], options=cut).stages["pack"] == "fail"
    with pytest.raises(lnnkb.UsageError, match="no tensor named 'nowhere'"):
        judged("Conv2dInt", options="--outputs nowhere")


def test_streaming_reports_its_state(judged):
    report = judged(
        "iqPad",
        x="int8[1, 8, 16]",
        pads="int64 = [0, 0, 2, 0, 0, 0]",
        after=["Conv1dInt"],
        options="--isstream split_w",
    )
    assert report.stages["pack"] == "pass" and any("history [2, 1, 8]" in note for note in report.notes)
    recurrent = judged("LSTMInt", options="--isstream split_w")
    assert any("recurrent" in note for note in recurrent.notes)


def test_an_operator_without_a_record_is_named_with_its_look_alikes(judged):
    (finding,) = judged("Relu", op_type="Reluu").errors("pack")
    assert "Reluu has no record" in finding.message and "Relu" in finding.advice


def test_mars_packs_little_and_runs_nothing(judged):
    assert judged("Conv2dInt", "mars").stages["pack"] == "fail"
    report = judged("Relu", "mars")
    assert (report.stages["pack"], report.stages["run"], report.memory) == ("pass", "fail", None)


def test_a_stage_without_evidence_is_unknown(matrix_copy, data):
    for path in (matrix_copy / "evidence").glob("runtime/*.json"):
        path.unlink()
    bare = lnnkb.Matrix(matrix_copy)
    report = lnnkb.check(data / "layer_conv2d.arcs.onnx", matrix=bare)
    assert (report.verdict, report.proven_through, report.stages["run"]) == ("unknown", "pack", "unknown")
    assert "Conv2dInt/direct" in report.missing[0]
    assert lnnkb.check(data / "layer_conv2d.arcs.onnx", through="pack", matrix=bare).verdict == "supported"


@pytest.mark.parametrize(
    ("operator", "platform", "changes", "rules"),
    [
        (
            "iqAdd",
            "arcs",
            {"before": ["Relu"], "after": ["Reshape"], "options": "--inputs Relu_1.out"},
            ["Graph/cut-inputs"],
        ),
        ("MaxPool", "arcs", {"H": 1}, []),
        (
            "Conv2dInt",
            "arcs",
            {"after": [{"op": "ConvTranspose2dInt", "bias": None}], "options": "--outputs subject.out"},
            [],
        ),
        (
            "iqMul",
            "arcs",
            {"before": [{"op": "MaxPool", "H": "t", "W": 2}], "x": "@in", "b": "@last", "options": "-c t=1:2:1"},
            ["iqMul/broadcast"],
        ),
        ("Resize", "venus", {"H": "t", "options": "-c t=4:8:4"}, ["Resize/fixed-size"]),
        ("Conv2dInt", "arcs", {"x": "int8[1, 't', 4, 4]", "options": "-c t=4:8:4"}, ["Conv2dInt/fixed-channels"]),
        ("Conv1dInt", "arcs", {"after": [{"op": "Conv1dInt", "group": 8}], "options": "--outputs subject.out"}, []),
    ],
)
def test_corners_that_the_differential_tester_found(judged, operator, platform, changes, rules):
    report = judged(operator, platform, **changes)
    assert [rule for rule, _ in pack_errors(report)] == rules
    assert report.stages["pack"] == ("fail" if rules else "pass")


def test_a_dynamic_size_that_cancels_is_fixed_again(judged):
    sizes = [
        {"op": "Relu", "x": "int8[1, 't', 8, 4]", "as": "map"},
        "Shape",
        {"op": "Mul", "b": "int64 = [1, 1, 0, 0]"},
        {"op": "Add", "b": "int64 = [0, 0, 1, -1]", "as": "target"},
    ]
    report = judged("Reshape", before=sizes, x="@map", shape="@target", after=["LinearInt"], options="-c t=8:64:8")
    assert report.stages["pack"] == "pass"


def test_a_removed_slice_cannot_be_both_an_output_and_read(judged):
    whole = {"starts": "int64 = [0]", "ends": "int64 = [8]", "before": ["Relu"], "after": ["Conv2dInt"]}
    assert judged("Slice", **whole).stages["pack"] == "pass"
    report = judged("Slice", **whole, options="--outputs subject.out,Conv2dInt_3.out")
    assert pack_errors(report) == [("Slice/still-read", "subject")]


def test_when_both_memories_overflow_each_is_explained_by_its_own_parts(judged):
    shared, psram = judged(
        "Relu", C=1, H=2, W=3_000_000, after=[{"op": "LinearInt", "x": "int8[R, K]", "K": 2048, "M": 256}]
    ).errors("pack")
    assert "pressure is from dma" in shared.message and "pressure is from activations" in psram.message


def test_a_graph_without_an_input_is_not_called_supported(judged):
    report = judged("Conv2dInt", x="const int8[1, 8, 4, 4]", scale_x=32, scale_o=32)
    assert report.verdict == "blocked" and "Graph/no-input" in [finding.rule for finding in report.findings]


def test_a_workspace_in_psram_is_not_taken_to_serve_a_later_node(judged):
    network = {"H": 64, "W": 32, "kernel_shape": [4, 4], "strides": [4, 4], "after": [{"op": "Conv2dInt", "M": 64}]}
    assert judged("AvgPool2dInt", "venus", **network).verdict == "supported"
    report = judged("AvgPool2dInt", "venus", **network, options="--threshold4 4096")
    assert report.stages["run"] == "unknown" and "Graph/other-workspace" in [it.rule for it in report.findings]
