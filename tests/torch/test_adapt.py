import copy
import pickle

import pytest
import torch
from torch import nn
from torch.nn import functional

import lnnkb.torch
from lnnkb import UsageError


def made(adapted):
    return {change.adaptation for change in adapted.changes}


def conv(kernel=1):
    return nn.Conv2d(8, 8, kernel, padding=kernel // 2)


class Skipping(nn.Module):
    def forward(self, x):
        return x * torch.rand(len(x), 1, 1, 1).round() if self.training else x


class Dense(nn.Linear):
    pass


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(conv(3), nn.BatchNorm2d(8), nn.ReLU())
        self.skip, self.activation, self.head = Skipping(), nn.Hardswish(), Dense(24, 4)

    def forward(self, x):
        x = self.stem(x)
        x = torch.cat([x, self.skip(x), self.activation(x)], 1)
        x = functional.dropout(x.view(x.size(0), 24, x.size(2) * x.size(3)), 0.5, self.training)
        return {"logits": self.head(x.mean(2))}


@pytest.fixture
def adapted():
    return lnnkb.torch.adapt(Classifier(), torch.randn(1, 8, 4, 4), "arcs")


def test_the_function_is_kept_at_other_batches_and_sizes(assert_same):
    model = Classifier()
    adapted = lnnkb.torch.adapt(model, torch.randn(1, 8, 4, 4), "arcs")
    assert made(adapted) == {"join-in-pairs", "mean-by-pool", "plain-layer"}
    assert_same(model, adapted.model, torch.randn(3, 8, 6, 5))
    assert adapted.model.state_dict().keys() == model.state_dict().keys()
    assert not {*map(id, model.parameters())} & {*map(id, adapted.model.parameters())}


def test_the_result_trains_with_its_dropout_and_its_unchanged_modules(adapted):
    x = torch.randn(4, 8, 4, 4)
    assert adapted.model.training
    assert {Skipping, nn.Sequential, nn.Dropout} <= {type(layer) for layer in adapted.model.modules()}
    (first := adapted.model(x)["logits"]).square().sum().backward()
    assert all(parameter.grad is not None for parameter in adapted.model.parameters())
    assert not torch.equal(first, adapted.model(x)["logits"])


def test_the_result_can_be_copied_and_pickled(adapted, assert_same):
    for twin in (copy.deepcopy(adapted.model), pickle.loads(pickle.dumps(adapted.model))):
        assert_same(adapted.model, twin, torch.randn(2, 8, 4, 4))


def test_the_report_is_that_on_the_result_and_a_second_run_changes_nothing(adapted):
    again = lnnkb.torch.adapt(adapted.model, torch.randn(1, 8, 4, 4), "arcs")
    assert not again.changes
    assert [finding.rule for finding in again.report.findings] == [finding.rule for finding in adapted.report.findings]
    assert adapted.report.stages["export"] == "pass"


def test_a_substitution_is_the_last_resort():
    model, example = nn.Sequential(conv(), nn.Hardswish(), conv(), nn.Hardshrink(), conv()), torch.randn(1, 8, 4, 4)
    exact = lnnkb.torch.adapt(model, example, "arcs")
    assert (exact.changes, exact.notes) == ([], ["3: relu-instead could mend Where/unregistered with retrain=True."])
    retrained = lnnkb.torch.adapt(model, example, "arcs", retrain=True)
    assert [(change.module, change.grade) for change in retrained.changes] == [("3", "substitution")]
    assert {finding.repair_grade for finding in retrained.report.errors()} == {"exact"}
    assert retrained.largest_difference > 1e-4 and "retrain the model" in str(retrained)
    named = lnnkb.torch.adapt(model, example, "arcs", retrain=["relu-instead"])
    assert [change.module for change in named.changes] == ["1", "3"]


def test_only_what_fails_on_the_chip_is_changed():
    model, example = nn.Sequential(conv(7), nn.ReLU(), conv()), torch.randn(1, 8, 8, 8)
    assert "halve-kernel" in made(lnnkb.torch.adapt(model, example, "venus"))
    same = lnnkb.torch.adapt(model, example, "arcs", retrain=True)
    assert (same.changes, type(same.model)) == ([], nn.Sequential)
    assert same.model is not model


def test_a_wide_dilated_block_is_left_to_fix_although_its_size_was_not_measured():
    model = nn.Sequential(nn.Conv1d(256, 256, 8, dilation=8, groups=256), nn.ReLU(), nn.Conv1d(256, 256, 1))
    adapted = lnnkb.torch.adapt(model, torch.randn(1, 256, 72), "arcs", toolchain="3.0.10")
    assert not adapted.changes
    unmeasured = [finding for finding in adapted.report.findings if finding.rule == "Node/measured-size"]
    assert unmeasured and all(finding.repair_grade == "exact" for finding in (*unmeasured, *adapted.report.errors()))


def test_an_adaptation_can_be_skipped():
    example = torch.randn(1, 8, 4, 4)
    assert "mean-by-pool" not in made(lnnkb.torch.adapt(Classifier(), example, "arcs", skip=["mean-by-pool"]))
    with pytest.raises(UsageError, match="mean-by-pool"):
        lnnkb.torch.adapt(Classifier(), example, "arcs", skip=["mean-by-pol"])


def test_a_module_that_branches_on_values_is_kept_and_its_parts_are_adapted(module, assert_same):
    gate = module(lambda self, x: self.inner(x if x.sum() > 0 else -x), inner=Classifier())
    model = module(lambda self, x: self.gate(self.conv(x).flatten(start_dim=3)), gate=gate, conv=conv())
    adapted = lnnkb.torch.adapt(model, torch.ones(1, 8, 4, 4), "arcs")
    assert {"plain-call", "join-in-pairs"} <= made(adapted)
    assert any(note.startswith("gate:") for note in adapted.notes)
    for sign in (10, -10):
        assert_same(model, adapted.model, sign * torch.ones(1, 8, 4, 4))


def _written_through_a_view(self, x):
    y = self.conv(x)
    y[:, :4] = 0
    y[:, 4:].mul_(2)
    return self.head(y)


def _written_in_place(self, x):
    y = self.conv(x)
    y[:, :4] = y[:, 4:] * 2
    y += x
    return self.head(y.relu_())


@pytest.mark.parametrize("forward", [_written_through_a_view, _written_in_place])
def test_writes_in_place_keep_their_effect(module, assert_same, forward):
    model = module(forward, conv=conv(), head=Dense(4, 4))
    adapted = lnnkb.torch.adapt(model, torch.randn(1, 8, 4, 4), "arcs")
    assert "plain-layer" in made(adapted)
    assert_same(model, adapted.model, torch.randn(2, 8, 4, 4))


@pytest.mark.parametrize("kind", [nn.GRU, nn.LSTM])
@pytest.mark.parametrize(
    "options", [{}, {"batch_first": True, "num_layers": 2, "bias": False}, {"bidirectional": True}]
)
def test_a_recurrent_layer_takes_its_state_in_and_gives_it_out(module, assert_same, kind, options):
    def forward(self, x, *state):
        return self.layer(x, state if kind is nn.LSTM else state[0])

    def sample(batch, steps):
        x = torch.randn(batch, steps, 6) if options.get("batch_first") else torch.randn(steps, batch, 6)
        return x, *torch.randn(1 + (kind is nn.LSTM), 2 if options else 1, batch, 8)

    model = module(forward, layer=kind(6, 8, **options))
    adapted = lnnkb.torch.adapt(model, sample(1, 1), "arcs")
    assert not any(isinstance(layer, nn.RNNBase) for layer in adapted.model.modules())
    assert not adapted.report.errors("export")
    assert_same(model, adapted.model, *sample(3, 5))


def test_a_recurrent_layer_without_a_state_starts_from_zeros(assert_same):
    model = nn.GRU(6, 8, 2, batch_first=True)
    adapted = lnnkb.torch.adapt(model, torch.randn(1, 3, 6), "arcs")
    assert "cells" in made(adapted)
    assert_same(model, adapted.model, torch.randn(2, 7, 6))


def test_a_cell_in_a_loop_keeps_one_set_of_weights(module, assert_same):
    model = module(lambda self, x: self.cell(x[:, 1], self.cell(x[:, 0]))[0], cell=nn.LSTMCell(6, 8))
    adapted = lnnkb.torch.adapt(model, torch.randn(1, 2, 6), "arcs")
    assert_same(model, adapted.model, torch.randn(2, 2, 6))
    assert sum(parameter.numel() for parameter in adapted.model.parameters()) == 4 * 8 * (6 + 8 + 1)


_STORED = torch.linspace(0.5, 2, 8)


@pytest.mark.parametrize(
    ("adaptation", "forward", "layer"),
    [
        ("join-in-pairs", lambda self, x: torch.stack([x, x.roll((1, -2), (2, 3))], 1), None),
        ("slices", lambda self, x: sum(x.unbind(2)) * 2, None),
        ("plain-call", lambda self, x: x.transpose(dim0=1, dim1=2).reshape(shape=(x.size(0), -1)), None),
        ("product-by-bmm", lambda self, x: torch.einsum("bchw,bcvw->bvch", x, x), None),
        ("product-by-bmm", lambda self, x: x @ _STORED.outer(_STORED), None),
        ("attention-by-bmm", lambda self, x: functional.scaled_dot_product_attention(x, x, x, is_causal=True), None),
        (
            "attention-by-bmm",
            lambda self, x: self.m(x.flatten(1, 2)),
            nn.TransformerEncoderLayer(8, 2, 16, 0, batch_first=True),
        ),
        ("mean-by-pool", lambda self, x: self.m(x) + x.sum(2, keepdim=True), nn.AdaptiveAvgPool2d((1, None))),
        ("pool-on-a-map", lambda self, x: self.m(x), nn.AdaptiveAvgPool2d(2)),
        ("pool-in-steps", lambda self, x: self.m(x), nn.AvgPool2d((4, 2), (6, 1))),
        ("resample-by-matrix", lambda self, x: self.m(x), nn.AdaptiveAvgPool2d(3)),
        ("halve-kernel", lambda self, x: self.m(x), nn.Conv2d(8, 4, (13, 3), 2, (12, 1), (2, 1))),
        ("stride-in-steps", lambda self, x: self.m(x), nn.Conv2d(8, 4, (7, 3), (6, 1), 3, groups=2)),
        ("stride-by-slicing", lambda self, x: self.m(x), nn.Conv2d(8, 4, 3, 3, 1)),
        ("convolve-each-phase", lambda self, x: self.m(x), nn.ConvTranspose2d(8, 4, (2, 7), (3, 5), (0, 6), 2, 2)),
        ("convolve-each-phase", lambda self, x: self.m(x), nn.ConvTranspose2d(8, 4, 3, (1, 3), 0, 1, dilation=(2, 1))),
        ("convolve-each-phase", lambda self, x: self.m(x[:, :, 0]), nn.ConvTranspose1d(8, 1, 20, 10, 5, bias=False)),
        ("fold-into-layer-before", lambda self, x: 1 - x.permute(0, 2, 3, 1) / _STORED, None),
        ("sums-and-products", lambda self, x: 1 - x.relu() ** 2, None),
        ("plain-layer", lambda self, x: self.m(x), nn.LayerNorm(8, elementwise_affine=False)),
        ("gate-by-sigmoid", lambda self, x: functional.silu(x), None),
    ],
)
def test_further_forms_keep_the_function(module, assert_same, adaptation, forward, layer):
    model = module(lambda self, x: forward(self, self.conv(x)), conv=conv(), m=layer)
    adapted = lnnkb.torch.adapt(model, torch.randn(1, 8, 8, 8), "arcs")
    assert adaptation in made(adapted)
    assert not adapted.report.errors("export")
    assert_same(model, adapted.model, torch.randn(3, 8, 8, 8))
