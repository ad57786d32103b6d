"""A call gets one answer, whether it is asked about as text, traced in a module, or exported as a float model."""

import ast
import io
import os
import warnings

import onnx
import pytest
import torch
from torch import nn

import lnnkb
import lnnkb.torch
from lnnkb.calls.names import spellings
from lnnkb.calls.signatures import write_arguments
from lnnkb.engine.settings import Settings
from lnnkb.queries.judging import CallJudge
from lnnkb.records.location import data_folder
from lnnkb.records.models.layer import Use
from lnnkb.torch.checking import judge as judge_module
from lnnkb.torch.tracing import trace

NAMES = {"torch": torch, "nn": nn, "F": nn.functional}
RELEASES = {"toolchain": "3.0.10", "linger": "3.0.9"}
EXHAUSTIVE = bool(os.environ.get("LNNKB_EXHAUSTIVE"))
WEIGHTS = {
    **dict.fromkeys(("F.conv2d", "F.conv_transpose2d"), (16, 16, 1, 1)),
    **dict.fromkeys(("F.conv1d", "F.conv_transpose1d"), (16, 16, 1)),
    "F.linear": (64, 64),
}
SEVERAL_INPUTS = {"nn.MultiheadAttention": 3, "nn.TransformerDecoderLayer": 2}
SAME_FILE_AS_ANOTHER_SPELLING = {
    *("F.silu", "F.mish", "F.conv1d", "F.conv2d", "F.linear", "F.layer_norm", "torch.multiply", "Tensor.multiply"),
    *("Tensor.matmul", "torch.mm", "Tensor.mm", "torch.concat", "torch.concatenate", "nn.LogSigmoid", "F.logsigmoid"),
    *("nn.Threshold", "nn.Tanhshrink", "nn.Softsign", "F.softsign", "F.conv_transpose1d", "F.conv_transpose2d"),
}
"""TorchScript's exporter writes these as it writes other code, which Linger treats otherwise."""
WRITTEN_IN_PARTS = {
    "nn.Hardshrink",
    "nn.Softshrink",
    "nn.GroupNorm",
    "nn.LSTMCell",
    "nn.GRUCell",
    "nn.RNNCell",
}
"""The call is refused as a whole. A file holds its parts, and each further part that is refused adds a rule."""
MORE = [
    ("nn.Sequential(nn.Conv2d(16, 16, 3), nn.BatchNorm2d(16, affine=False))", (1, 16, 8, 8)),
    ("x.flatten(0, 2)", (1, 16, 8, 8)),
    ("x.flatten(start_dim=1)", (1, 16, 8, 8)),
    ("x.var(2, keepdim=True)", (1, 16, 8, 8)),
    ("nn.Conv2d(16, 16, 3, padding=1, padding_mode='reflect')", (1, 16, 8, 8)),
]


class Around(nn.Module):
    """The call between the layers that `query` stands it between."""

    def __init__(self, trial):
        super().__init__()
        self.layers, outer = nn.ModuleDict(), self

        class Hoist(ast.NodeTransformer):
            def visit_Call(self, node):
                if not ast.unparse(node.func).startswith("nn.") or not isinstance(node.func, ast.Attribute):
                    return self.generic_visit(node)
                outer.layers[name := f"m{len(outer.layers)}"] = eval(ast.unparse(node), NAMES)
                return ast.Name(name)

        name = trial.calls[0].spelling.name
        self.code = ast.unparse(Hoist().visit(ast.parse(trial.text, mode="eval")))
        self.code += f"({', '.join('x' * SEVERAL_INPUTS.get(name, 1))})" if self.code in self.layers else ""
        self.weight = nn.Parameter(torch.randn(WEIGHTS[name])) if name in WEIGHTS else None
        self.before, self.behind = nn.ModuleDict(), nn.ModuleList()
        for call in trial.neighbours:
            layer = eval(call.spelling.call(write_arguments(call.spelling, call.arguments)), NAMES)
            if call.x.name.startswith("before_"):
                self.before[call.x.name] = layer
            else:
                self.behind.append(layer)
        self.names = [tensor.name for tensor in trial.graph.inputs]
        self.example = tuple(torch.ones(x.dims, dtype=getattr(torch, x.dtype)) for x in trial.graph.inputs)
        self.count = len(trial.outputs)

    def forward(self, *inputs):
        given = {
            name.removeprefix("before_"): self.before[name](x) if name in self.before else x
            for name, x in zip(self.names, inputs, strict=True)
        }
        result = eval(self.code, {**NAMES, **self.layers, **given, "weight": self.weight})
        results = (result if isinstance(result, tuple) else (result,))[: self.count]
        return tuple(layer(y) for layer, y in zip(self.behind, results, strict=True)) if self.behind else results


def uses(matrix):
    for spelling in spellings(matrix).values():
        for use in spelling.layer.uses or [Use()]:
            yield spelling, use.call or spelling.call(use.arguments), [tuple(use.input)] if use.input else []
    yield from ((None, text, [shape]) for text, shape in MORE)


def answer(report, trial):
    """Where Linger stops, nothing more is told: the rest would be about an export that does not exist."""
    excused = {rule for rule, _ in trial.foreign}
    return report.verdict, sorted({finding.rule for finding in report.errors("export") or report.errors()} - excused)


def float_report(model, platform, matrix):
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(model.eval(), model.example, file, opset_version=12, dynamo=False, do_constant_folding=True)
    return lnnkb.check(onnx.load_from_string(file.getvalue()), platform, through="numerics", matrix=matrix, **RELEASES)


@pytest.mark.parametrize("platform", ["arcs", "venusa"][: 1 + EXHAUSTIVE])
def test_text_module_and_float_model_agree_on_every_recorded_use(matrix, platform):
    settings = Settings(matrix, platform, *RELEASES.values())
    judge, differing = CallJudge(settings, settings.target(platform)), []
    for spelling, text, shapes in uses(matrix):
        asked = judge.judge(text, shapes)
        model, wanted = Around(asked.trial), answer(asked.report, asked.trial)
        found = {
            "module": answer(
                judge_module(trace(model, model.example, matrix), judge.settings, forecast=False)[0], asked.trial
            )
        }
        if (
            spelling
            and spelling.name not in SAME_FILE_AS_ANOTHER_SPELLING
            and (EXHAUSTIVE or spelling.name == spelling.layer.names[0])
        ):
            try:
                found["file"] = answer(float_report(model, platform, matrix), asked.trial)
            except (torch.onnx.errors.OnnxExporterError, TypeError):
                assert asked.report.stages["export"] == "fail", text
            if spelling.name in WRITTEN_IN_PARTS and set(wanted[1]) < set(found["file"][1]):
                found["file"] = found["file"][0], wanted[1]
        differing += [(text, way, other, wanted) for way, other in found.items() if other != wanted]
    assert not differing


def test_a_new_spelling_takes_one_line_of_yaml(tmp_path):
    shapes = (data_folder("matrix") / "layers" / "shapes.yaml").read_text()
    (tmp_path / "layers").mkdir()
    (tmp_path / "layers" / "shapes.yaml").write_text(f"{shapes}  - {{names: [torch.ravel], same_as: x.reshape(-1)}}\n")
    model = nn.Sequential(nn.Linear(8, 8), type("Ravel", (nn.Module,), {"forward": lambda _, x: torch.ravel(x)})())
    assert "Linger/untraced" in str(lnnkb.torch.check(model, torch.ones(1, 8), "arcs"))
    matrix = lnnkb.Matrix(tmp_path)
    assert [node.op_type for node in lnnkb.torch.check(model, torch.ones(1, 8), "arcs", matrix=matrix).nodes][
        1
    ] == "Reshape"
    assert lnnkb.query("torch.ravel(x)", "arcs", inputs=[(1, 8)], matrix=matrix).nodes[0].op_type == "Reshape"


@pytest.mark.parametrize(
    ("text", "shape"),
    [("nn.Conv2d(16, 32, 3, stride=3)", (1, 16, 9, 9)), ("nn.GRU(8, 8)", (2, 1, 8)), ("nn.GELU()", (1, 8, 4, 4))],
)
def test_query_names_the_adaptation_that_adapt_makes(run, matrix, text, shape):
    settings = Settings(matrix, "arcs", *RELEASES.values())
    asked = CallJudge(settings, settings.target("arcs")).judge(text, [shape])
    model = Around(asked.trial)
    adapted = lnnkb.torch.adapt(model, model.example, "arcs", retrain=True, **RELEASES)
    assert (adapted.changes[0].adaptation, adapted.changes[0].grade) == (asked.summary().adaptation, "exact")
    shown = run("query", text, "-p", "arcs", "--input", ",".join(map(str, shape)), "--toolchain", "3.0.10").stdout
    assert adapted.changes[0].adaptation in shown and "needs retraining" not in shown
