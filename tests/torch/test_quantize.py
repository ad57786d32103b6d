"""With the real Linger, and so only in its environment."""

import copy

import numpy as np
import onnx
import pytest
import torch
from torch import nn
from torch.nn import functional

import lnnkb.torch
from lnnkb.accuracy.runners import ReferenceRunner
from lnnkb.errors import UsageError
from lnnkb.graph.reader import read_graph

linger = pytest.importorskip("linger")
pytestmark = pytest.mark.filterwarnings("ignore:Defining your")
RELEASE = "3.0.10"


def quantize(model, x, platform="arcs", **arguments):
    return lnnkb.torch.quantize(model, x[:1], platform, data=[x], toolchain=RELEASE, **arguments)


def repaired(quantized, tmp_path):
    quantized.export(tmp_path / "model.onnx")
    fix = lnnkb.fix(tmp_path / "model.onnx", toolchain=RELEASE)
    assert fix.report.verdict == "supported", [finding.rule for finding in fix.remaining]
    return ReferenceRunner(read_graph(fix.model), fix.report.platform)


def test_large_values_and_uneven_weights_survive_and_nothing_else_changes(tmp_path):
    layers = nn.BatchNorm2d(4), nn.Conv2d(4, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Linear(288, 10)
    model, x = nn.Sequential(*layers), torch.randn(64, 4, 8, 8) * 5 - 8
    for _ in range(20):
        model(x)
    model[2].weight.data[0] = 20
    weights, random_state = copy.deepcopy(model.state_dict()), torch.get_rng_state()
    settings = copy.deepcopy((vars(linger.QUANT_CONFIGS), linger.QUANT_CONFIGS._to_save_dict()))
    quantized = quantize(model, x)
    assert quantized.agreement.snr_db > 28 and "Share of the noise" in str(quantized) and "<svg" in quantized.to_html()
    exported = repaired(quantized, tmp_path).run({"input": x[:, None, None].numpy()})[0]
    assert np.array_equal(exported[:, 0, 0], quantized.model(x).detach().clone().numpy())
    assert model.training and all(torch.equal(weights[name], own) for name, own in model.state_dict().items())
    assert settings == (vars(linger.QUANT_CONFIGS), linger.QUANT_CONFIGS._to_save_dict())
    assert torch.equal(random_state, torch.get_rng_state())


def test_a_bias_fits_its_32_bits_behind_a_faint_input(tmp_path):
    model, x = nn.Linear(8, 8), torch.randn(32, 8) * 1e-3
    model.weight.data *= 0.01
    model.bias.data = torch.linspace(-6, 6, 8)
    exported = repaired(quantize(model, x), tmp_path).run({"input": x[:, None, None].numpy()})[0]
    assert np.allclose(exported[:, 0, 0], model(x).detach().numpy(), atol=0.1)


def test_a_product_of_two_float_functions_needs_no_approximate_repair(module, tmp_path):
    def forward(self, x):
        return self.c(functional.hardswish(self.a(x)) * functional.hardsigmoid(self.b(x)))

    model = nn.Sequential(nn.Conv2d(4, 4, 1), module(forward, **{name: nn.Conv2d(4, 4, 1) for name in "abc"}))
    quantized = quantize(model, x := torch.randn(32, 4, 4, 4) * 4)
    exported = repaired(quantized, tmp_path).run({"input": x[:, None, None].numpy()})[0]
    assert np.array_equal(exported[:, 0, 0], quantized.model(x).detach().clone().numpy())


@pytest.mark.parametrize("kind", [nn.GRU, nn.LSTM])
def test_a_stream_is_tuned_on_sequences_saved_loaded_and_exported_for_one_frame(module, kind, tmp_path):
    def forward(self, frames, state):
        features, state = self.rnn(frames, state)
        return torch.sigmoid(self.mask(features)), state

    def start(batch):
        return torch.zeros(1, batch, 16) if kind is nn.GRU else (torch.zeros(1, batch, 16), torch.zeros(1, batch, 16))

    model, x = module(forward, rnn=kind(16, 16, batch_first=True), mask=nn.Linear(16, 16)), torch.randn(8, 6, 16) * 2
    tuned, loaded = (
        lnnkb.torch.quantize(model, (x[:1, :1], start(1)), "arcs", data=[clips.split(1, 1)], states={1: 1})
        for clips in (x, x[:2] / 8)
    )
    assert (tuned.model(x, start(8))[0].clone() - model(x, start(8))[0]).abs().max() < 0.03
    optimizer, before = torch.optim.SGD(tuned.model.train().parameters(), 0.1), tuned.model.mask.weight.clone()
    tuned.model(x, tuned.model(x, start(8))[1])[0].square().mean().backward()
    optimizer.step()
    assert not torch.equal(before, tuned.model.mask.weight)
    torch.save(tuned.model.state_dict(), tmp_path / "tuned.pt")
    loaded.model.load_state_dict(torch.load(tmp_path / "tuned.pt"))
    exported = repaired(loaded, tmp_path).run({"frames": x[:, :, None, None].numpy()})[0]
    assert np.array_equal(exported[:, :, 0, 0], tuned.model.eval()(x, start(8))[0].detach().clone().numpy())


def test_a_planted_scale_is_named_and_the_result_is_not_supported(tmp_path):
    model = nn.Sequential(nn.Linear(16, 16), nn.ReLU(), nn.Linear(16, 16), nn.ReLU(), nn.Linear(16, 8))
    quantized = quantize(model, torch.randn(64, 16) * 4)
    assert quantized.report.verdict == "supported"
    quantized.model[2].output_quantizer.scale *= 64
    assert (quantized.worst[0].name, quantized.worst[0].cause) == ("2", "saturation")
    with pytest.warns(UserWarning, match="lost"):
        quantized.export(tmp_path / "model.onnx")
    assert quantized.report.verdict == lnnkb.check(tmp_path / "model.onnx", toolchain=RELEASE).verdict == "blocked"


def test_only_an_earlier_export_is_replaced(tmp_path):
    quantized, path = quantize(model := nn.Linear(8, 8), x := torch.randn(8, 8)), tmp_path / "model.onnx"
    torch.onnx.export(model, x, path)
    with pytest.raises(UsageError, match="force=True"):
        quantized.export(path)
    quantized.export(path, force=True)
    quantized.export(path)
    assert "QLinear" in [node.op_type for node in onnx.load(path).graph.node]


def test_layers_that_share_weights_are_each_rounded_for_their_own_inputs(tmp_path):
    model, x = nn.Sequential(nn.Linear(16, 16), nn.Tanh(), nn.Linear(16, 16)), torch.randn(64, 16) + 1
    model[2].weight, model[2].bias = model[0].weight, model[0].bias
    quantized = quantize(model, x)
    assert quantized.agreement.snr_db > 28 and model[2].weight is model[0].weight
    repaired(quantized, tmp_path)
