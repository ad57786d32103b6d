"""The steps of quantize that need no Linger."""

import copy
import itertools
import sys

import pytest
import torch
from torch import nn

import lnnkb.torch
from lnnkb.errors import ToolchainError, UsageError
from lnnkb.torch.quantization.equalizing import equalize
from lnnkb.torch.quantization.folding import fold_batch_norms
from lnnkb.torch.quantization.interface import Interface
from lnnkb.torch.quantization.rounding import InputMoments, on_grid
from lnnkb.torch.quantization.samples import Samples


def samples_of(model, example, data, states=None, most=None):
    interface = Interface.of(model.eval(), example, states or {})
    return Samples(model, interface.batching(model), data, most)


def used_norm(kind, channels, **arguments):
    norm = kind(channels, **arguments)
    norm.running_mean.normal_(), norm.running_var.uniform_(0.5, 2)
    return norm


def test_without_linger_the_message_says_where_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "linger", None)
    for name in ("pipeline", "vendor", "calibrating"):
        monkeypatch.delitem(sys.modules, f"lnnkb.torch.quantization.{name}", raising=False)
        monkeypatch.delattr(lnnkb.torch.quantization, name, raising=False)
    with pytest.raises(ToolchainError, match="LISTENAI/linger"):
        lnnkb.torch.quantize(nn.Linear(4, 4), torch.zeros(1, 4), "arcs", data=[torch.zeros(1, 4)])


@pytest.mark.parametrize(
    ("layer", "norm", "shape"),
    [
        (nn.Conv2d(4, 6, 3, bias=False), used_norm(nn.BatchNorm2d, 6, eps=0.1), (1, 4, 5, 5)),
        (nn.ConvTranspose2d(4, 6, 2, 2, groups=2), used_norm(nn.BatchNorm2d, 6, affine=False), (1, 4, 3, 3)),
        (nn.Linear(4, 6), used_norm(nn.BatchNorm1d, 6), (1, 4)),
    ],
)
def test_a_batch_norm_is_folded(layer, norm, shape, assert_same):
    folded = copy.deepcopy(model := nn.Sequential(layer, norm).eval())
    fold_batch_norms(folded, Interface.of(folded, (torch.zeros(shape),), {}))
    assert isinstance(folded[1], nn.Identity)
    assert_same(model, folded, torch.randn(shape))


def test_a_batch_norm_stays_where_others_read_its_layer(module, assert_same):
    def forward(self, x):
        y = self.conv(x)
        return self.norm(y) + y

    folded = copy.deepcopy(model := module(forward, conv=nn.Conv1d(4, 4, 1), norm=used_norm(nn.BatchNorm1d, 4)).eval())
    fold_batch_norms(folded, Interface.of(folded, (torch.zeros(1, 4, 8),), {}))
    assert isinstance(folded.norm, nn.BatchNorm1d)
    assert_same(model, folded, torch.randn(1, 4, 8))


@pytest.mark.parametrize(("between", "evened"), [(nn.ReLU(True), True), (nn.ReLU6(), True), (nn.ELU(), False)])
def test_uneven_channels_are_evened_out_where_that_is_exact(between, evened, assert_same):
    model = nn.Sequential(nn.Conv1d(4, 8, 3), between, nn.Flatten(), nn.Linear(8 * 6, 5))
    factors = torch.logspace(0, -2, 8)
    model[0].weight.data *= factors[:, None, None]
    model[0].bias.data *= factors
    model[3].weight.data /= factors.repeat_interleave(6)
    changed, x = copy.deepcopy(model), torch.randn(64, 4, 8)
    equalize(changed, samples_of(model, (x[:1],), [x]))
    ranges = changed[0].weight.abs().amax((1, 2))
    assert (ranges.max() / ranges.min() < 5) == evened
    assert_same(model, changed, x)


@pytest.mark.parametrize(
    ("layer", "shape"),
    [(nn.Linear(300, 8), (2000, 300)), (nn.Conv2d(4, 8, 3, 2, 1, dilation=2, groups=2), (64, 4, 12, 12))],
)
@torch.no_grad()
def test_rounding_for_the_outputs_beats_rounding_to_the_nearest(layer, shape):
    def features():  # like raw log-mel features: far from zero, and alike within a sample
        return torch.randn(shape[0], *[1] * (len(shape) - 1)) * 3 - 8 + torch.randn(shape) / 4

    layer.reset_parameters()  # under the test's own seed
    (moments := InputMoments(layer)).add(features())
    rounded, nearest, x = copy.deepcopy(layer), copy.deepcopy(layer), features()
    scale = 2.0 ** moments.round_weights(rounded, 8)
    nearest.weight.copy_(on_grid(layer.weight, scale, 8))
    assert torch.equal(on_grid(rounded.weight, scale, 8), rounded.weight)
    assert (rounded(x) - layer(x)).square().mean() < (nearest(x) - layer(x)).square().mean() / 10


def test_samples_are_drawn_from_all_of_a_sorted_loader():
    loader = ((torch.full((7, 4), float(label)), torch.full((7,), label)) for label in range(100))
    samples = samples_of(nn.Linear(4, 2), (torch.zeros(2, 4),), loader, most=50)
    drawn = torch.cat([batch.chunks[0][0] for batch in samples.calibration])
    assert (len(drawn), samples.held_out) == (40, 10)
    assert drawn.min() < 20 and drawn.max() > 80


def test_a_model_for_one_sample_gets_one_at_a_time(module):
    model = module(lambda self, x: self.linear(x.view(1, 6)), linear=nn.Linear(6, 2))
    samples = samples_of(model, (torch.zeros(1, 2, 3),), [torch.randn(5, 2, 3).numpy()])
    assert [batch.chunks[0][0].shape for batch in samples.calibration] == [(1, 2, 3)] * 5


def test_streams_of_any_length_run_side_by_side_with_their_states(module):
    model = module(lambda self, x, state: self.lstm(x, state), lstm=nn.LSTM(3, 4, batch_first=True))
    example = (torch.zeros(1, 1, 3), (torch.zeros(1, 1, 4), torch.zeros(1, 1, 4)))
    clips = [torch.randn(1, length, 3) for length in (3, 140, 7)]
    samples = samples_of(model, example, [clip.split(1, 1) for clip in clips], {1: 1})
    (batch,) = samples.calibration
    assert samples.interface.output_names == ["output", "state0_out", "state1_out"]
    assert [len(chunk[0]) for chunk in batch.chunks] == [4] * 3 + [3] * 4 + [2] * 5 + [1] * 116
    torch.testing.assert_close(batch.wanted[6][0][2, 0], model.lstm(clips[2])[0][0, -1])
    torch.testing.assert_close(batch.wanted[11][0][1, 0], model.lstm(clips[1])[0][0, -1])


@pytest.mark.parametrize(
    ("data", "states", "message"),
    [
        ([], {}, "yields nothing"),
        (3, {}, "must yield inputs"),
        ([(torch.zeros(2, 5), torch.zeros(2, 4))], {}, r"x as \[2, 5\], and the example as \[1, 4\]"),
        ([(torch.zeros(2, 4, dtype=torch.uint8),) * 2], {}, "uint8"),
        ([(torch.full((2, 4), torch.nan),) * 2], {}, "NaN"),
        ([torch.zeros(2, 4)], {}, "holds 1 tensors, and the model takes 2"),
        (itertools.repeat([torch.zeros(1, 4)]), {2: 1}, "no argument 2"),
        ([[torch.zeros(1, 4)]], {1: 0}, r"enters in the shapes \[\[1, 4\]\] and leaves in \[\[1, 2\]\]"),
    ],
)
def test_unusable_data_is_named(module, data, states, message):
    model = module(lambda self, x, state: (self.linear(x), x + state), linear=nn.Linear(4, 2))
    with pytest.raises(UsageError, match=message):
        samples_of(model, (torch.zeros(1, 4), torch.zeros(1, 4)), data, states)
