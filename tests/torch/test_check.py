import copy
import inspect
import json
import subprocess
import sys

import pytest
import torch
from torch import nn
from torch.nn import functional

import lnnkb.torch
from lnnkb import LnnkbError

MAP = torch.zeros(1, 8, 8, 8)


def rules(model, example=MAP, platform="arcs", **asked):
    report = lnnkb.torch.check(model, example, platform, **asked)
    return {finding.rule for finding in report.findings if finding.severity != "note"}


def conv():
    return nn.Conv2d(8, 8, 1)


class Branches(nn.Module):
    def __init__(self):
        super().__init__()
        self.branches = nn.ModuleList(conv() for _ in range(3))

    def forward(self, x):
        return torch.cat([branch(x) for branch in self.branches], 1)


class NormWithActivation(nn.BatchNorm2d):
    def forward(self, x):
        return functional.relu6(super().forward(x))


def test_a_plain_network_is_supported():
    model = nn.Sequential(conv(), nn.BatchNorm2d(8), nn.ReLU(True), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(128, 4))
    report = lnnkb.torch.check(model, MAP, "arcs")
    assert (report.verdict, report.findings) == ("supported", [])
    assert [node.exported_as for node in report.nodes] == ["QConv2d", "Relu", "MaxPool", "Flatten", "QLinear"]


def test_a_finding_names_the_module_and_the_line():
    report = lnnkb.torch.check(nn.Sequential(conv(), Branches()), MAP, "arcs")
    (finding,) = report.errors("export")
    line = inspect.getsourcelines(Branches.forward)[1] + 1
    assert (finding.rule, finding.node, finding.source) == ("torch.cat/two-tensors", "1/cat", f"{__file__}:{line}")
    assert finding.source in str(report)
    assert finding.source in report._repr_html_()
    assert json.loads(json.dumps(report.to_json()))["findings"][0]["source"] == finding.source


@pytest.mark.parametrize(
    ("failing", "working", "rule"),
    [
        (lambda x: x.flatten(start_dim=1), lambda x: x.flatten(1), "Linger/keywords"),
        (lambda x: functional.pad(x, (1, 1)), lambda x: functional.pad(x, (1, 1), "constant"), "F.pad/mode"),
        (lambda x: x[0] @ x[0], lambda x: torch.bmm(x[0], x[0]), "MatMul/unregistered"),
        (lambda x: x.clone().sigmoid(), lambda x: x.sigmoid(), "Linger/untracked"),
        (lambda x: x.unflatten(1, (2, 4)), lambda x: x.reshape(1, 2, 4, 8, 8), "Tensor.view/unflatten"),
    ],
)
def test_spellings_with_one_onnx_graph_are_told_apart(module, failing, working, rule):
    assert rule in rules(module(lambda self, x: failing(self.conv(x)), conv=conv()))
    assert rule not in rules(module(lambda self, x: working(self.conv(x)), conv=conv()))


def test_a_subclass_stays_in_float_and_is_named():
    model = nn.Sequential(nn.Linear(8, 8), type("Dense", (nn.Linear,), {})(8, 8))
    (finding,) = lnnkb.torch.check(model, torch.zeros(1, 8), "arcs").errors()
    assert (finding.node, finding.stage) == ("1", "pack")
    assert "Dense" in finding.message


@pytest.mark.parametrize(
    ("forward", "norm", "fault"),
    [
        (lambda self, x: self.norm(self.conv(x)), NormWithActivation(8), "subclass"),
        (lambda self, x: self.norm(y := self.conv(x)) + y, nn.BatchNorm2d(8), "forked"),
        (lambda self, x: self.norm(self.conv(x).relu() + x), nn.BatchNorm2d(8), "across"),
        (lambda self, x: self.norm(self.conv(x)), nn.BatchNorm2d(8, affine=False), "incomplete"),
        (lambda self, x: self.norm(self.conv(x)), nn.BatchNorm2d(8, eps=1e-3), "eps"),
        (lambda self, x: self.norm(self.conv(x).relu()), nn.BatchNorm2d(8), None),
    ],
)
def test_what_trace_layers_changes_is_foreseen(module, forward, norm, fault):
    found = {rule for rule in rules(module(forward, conv=conv(), norm=norm)) if rule.startswith("linger.trace_layers")}
    assert found == ({f"linger.trace_layers/{fault}"} if fault else set())


def test_only_parts_of_an_input_risk_scales_of_their_own(module):
    whole = module(lambda self, x: self.one(x) + self.other(x), one=conv(), other=conv())
    parts = module(lambda self, x: self.one(x[:, :, :4]) + self.other(x[:, :, 4:]), one=conv(), other=conv())
    assert "Linger/input-quantized-twice" in rules(parts) - rules(whole)


def test_the_model_the_example_and_the_random_state_stay_as_they_are():
    model = nn.Sequential(nn.ReLU(True), conv(), nn.BatchNorm2d(8), nn.Dropout(), Branches()).train()
    example = torch.randn(2, 8, 8, 8)
    before = copy.deepcopy((model.state_dict(), example, torch.get_rng_state()))
    lnnkb.torch.check(model, example, "arcs")
    assert lnnkb.torch.adapt(model, example, "arcs").changes
    torch.testing.assert_close((model.state_dict(), example, torch.get_rng_state()), before, rtol=0, atol=0)
    assert all(layer.training and not layer._forward_hooks for layer in model.modules())


@pytest.mark.parametrize(
    "forward",
    [
        lambda self, x: self.conv(x) if x.sum() > 0 else self.conv(-x),
        lambda self, x: self.conv(torch.from_numpy(x.detach().numpy())) + x,
        lambda self, x: self.conv(torch.special.ndtr(x)),
        lambda self, x: self.conv(self.seen.add_(x)),
    ],
)
def test_what_cannot_be_traced_is_never_supported(module, forward):
    model = module(forward, conv=conv(), seen=torch.zeros(1, 8, 8, 8))
    report = lnnkb.torch.check(model, MAP + 1, "arcs")
    assert report.verdict != "supported"
    assert any(finding.rule == "Linger/untraced" and __file__ in finding.source for finding in report.findings)


@pytest.mark.parametrize(
    ("scaled", "untraced"), [(lambda x: x.float() * 2, False), (lambda x: x * float(x.max()), True)]
)
def test_a_cast_is_told_from_reading_a_value(module, scaled, untraced):
    model = module(lambda self, x: scaled(self.conv(x)), conv=conv())
    notes = lnnkb.torch.adapt(model, MAP, "arcs").notes
    assert any("reads a tensor's values" in note for note in notes) == untraced


def test_the_configuration_reaches_the_modules_that_it_names():
    model = nn.Sequential(conv(), nn.Sequential(conv(), conv()))
    part = {"part": {"name": ["1.1"], "quant_info": {"round_mode": "floor"}}}
    assert [finding.node for finding in lnnkb.torch.check(model, MAP, "arcs", config=part).errors()] == ["1.1"]
    disabled = lnnkb.torch.check(model, MAP, "arcs", disable_submodel=["1.0"])
    assert [(finding.node, finding.stage) for finding in disabled.errors()] == [("1.0", "pack")]


def test_a_module_name_stays_text_in_a_notebook():
    model = nn.Sequential()
    model.add_module("<script>", nn.Conv2d(8, 8, 3, 3))
    for shown in (lnnkb.torch.check(model, MAP, "arcs"), lnnkb.torch.adapt(model, MAP, "arcs")):
        assert "&lt;script&gt;" in shown._repr_html_()
        assert "<script>" not in shown._repr_html_()


@pytest.mark.parametrize(
    ("model", "example", "platform", "cause"),
    [
        ("model.onnx", MAP, "arcs", "torch.nn.Module"),
        (nn.ReLU(), (1, 8), "arcs", "tensor"),
        (nn.Sequential(nn.ReLU(), nn.Conv2d(3, 8, 1)), MAP, "arcs", "does not run on the example, in 1"),
        (nn.ReLU(), MAP, "pluto", "unknown platform"),
        (nn.ReLU(), MAP, None, "name a platform"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(model, example, platform, cause):
    for call in (lnnkb.torch.check, lnnkb.torch.adapt):
        with pytest.raises(LnnkbError, match=cause):
            call(model, example, platform)


def test_lnnkb_alone_does_not_import_torch():
    code = "import sys, lnnkb, lnnkb.inspection, lnnkb.cli.main; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
