"""`adapt` keeps what one forward pass does not show, or leaves the module alone, or refuses the input."""

import copy
import pickle
import random
from collections import OrderedDict, namedtuple

import pytest
import torch
from torch import nn
from torch.nn import functional

import lnnkb.torch
from lnnkb import UsageError
from lnnkb.torch.verifying import change_of_behaviour

SEQUENCE = torch.randn(1, 8, 4, generator=torch.Generator().manual_seed(1))
Scores = namedtuple("Scores", "logits hidden")


def conv(kernel=1):
    return nn.Conv1d(8, 8, kernel)


def padded(y):
    """A call that needs an adaptation."""
    return functional.pad(y, (2, 0))


def adapt(model, example=SEQUENCE):
    return lnnkb.torch.adapt(model, example, "arcs")


def _lazy(self, x):
    y = self.a(x)
    y = padded(y) if self.past is None else torch.cat([self.past, y], 2)
    self.past = y[:, :, -2:].detach()
    return y


def _in_a_list(self, x):
    self.past.append(self.a(x).detach())
    return padded(self.a(x) + self.past[0])


def _counting(self, x):
    self.past += 1
    return padded(self.a(x)) * (2 if self.past > 100 else 1)


@pytest.mark.parametrize(("forward", "start"), [(_lazy, None), (_in_a_list, []), (_counting, 0)])
def test_a_state_in_an_attribute_is_told_of_and_kept(module, forward, start):
    model = module(forward, a=conv(), past=start)
    assert "keeps past from call to call" in str(lnnkb.torch.check(model, SEQUENCE, "arcs"))
    adapted = adapt(model).model
    for x in torch.randn(2, 1, 8, 4):
        torch.testing.assert_close(adapted(x), model(x))


def test_a_constant_that_is_made_once_is_no_state(module):
    def forward(self, x):
        self.grid = torch.ones(1, 8, 4) if self.grid is None else self.grid
        return padded(self.a(x) + self.grid)

    adapted = adapt(module(forward, a=conv(), grid=None))
    assert adapted.changes and not adapted.notes


@pytest.mark.parametrize(
    "forward",
    [lambda self, x: self.a(x).sum(2), lambda self, x: padded(self.a(x)).reshape(len(x), 4, -1)],
)
def test_a_size_keeps_its_formula(module, assert_same, forward):
    model = module(lambda self, x: forward(self, x).relu(), a=conv())
    adapted = adapt(model)
    assert adapted.changes
    assert_same(model, adapted.model, torch.randn(3, 8, 7))


@pytest.mark.parametrize(
    ("forward", "named"),
    [
        (lambda self, x: functional.avg_pool1d(self.a(x), x.size(2)), "4 on axis 2 of x"),
        (lambda self, x: padded(self.a(x)) * (1 / x.size(2)), "4 on axis 2 of x"),
        (lambda self, x: padded(self.a(x) if x.size(2) < 50 else -x), "test of a size at .*test_behaviour.py"),
    ],
)
def test_a_size_that_is_fixed_is_named_in_an_error(module, assert_same, forward, named):
    model = module(forward, a=conv())
    adapted = adapt(model).model
    for twin in (adapted, copy.deepcopy(adapted), pickle.loads(pickle.dumps(adapted))):
        assert_same(model, twin, torch.randn(3, 8, 4))
        with pytest.raises(UsageError, match=named):
            twin(torch.randn(1, 8, 64))


def test_a_plain_argument_must_be_the_examples(module, assert_same):
    model = module(lambda self, x, gain, mask: padded(self.a(x)) * gain, a=conv())
    adapted = adapt(model, (SEQUENCE, 0.5, None)).model
    torch.testing.assert_close(adapted(SEQUENCE, 0.5, None), model(SEQUENCE, 0.5, None))
    for arguments, named in (((2.0, None), "gain=0.5"), ((0.5, SEQUENCE), "mask=None")):
        with pytest.raises(UsageError, match=named):
            adapted(SEQUENCE, *arguments)


def test_an_argument_that_the_example_left_out_must_be_its_default(module):
    model = module(lambda self, x, gain=0.5, past=None: padded(self.a(x)) * gain, a=conv())
    adapted = adapt(model).model
    torch.testing.assert_close(adapted(SEQUENCE, gain=0.5), model(SEQUENCE))
    for keywords in ({"gain": 2.0}, {"past": SEQUENCE}):
        with pytest.raises(UsageError, match=f"default of {next(iter(keywords))}"):
            adapted(SEQUENCE, **keywords)


def _shifted_in(self, x, cache):
    cache[:, :, :2] = self.a(x + cache)[:, :, 2:]
    return x + cache, cache


def _with_stacked_caches(self, x, caches):
    for index, part in enumerate(self.parts):
        x, caches[index] = part(x, caches[index])
    return x, caches


def test_a_write_to_a_part_of_a_cache_reaches_the_whole(module, assert_same):
    parts = nn.ModuleList(module(_shifted_in, a=conv()) for _ in range(2))
    model = module(_with_stacked_caches, parts=parts)
    adapted = adapt(model, (SEQUENCE, torch.randn(2, 1, 8, 4)))
    assert not adapted.report.errors("export") and "setitem" not in adapted.model.code
    assert_same(model, adapted.model, torch.randn(3, 8, 4), torch.randn(2, 3, 8, 4))


def test_a_layer_that_is_called_twice_stays_tied(module):
    model = module(lambda self, x: self.a(self.norm(self.a(x))), a=conv(), norm=nn.BatchNorm1d(8))
    adapted = adapt(model)
    assert adapted.changes and len(list(adapted.model.parameters())) == len(list(model.parameters()))


def test_a_hook_counts_only_if_the_outputs_depend_on_it(module):
    for uses in (False, True):
        model = module(lambda self, x, uses=uses: self.a(x) + (self.seen["y"] if uses else 1), a=conv(), seen={})
        model.a.register_forward_hook((lambda own: lambda _, x, y: own.seen.update(y=y))(model))
        assert ("Linger/hook" in str(lnnkb.torch.check(model, SEQUENCE, "arcs")), model.seen) == (uses, {})


@pytest.mark.parametrize("pack", [Scores, lambda *ys: OrderedDict(enumerate(ys))])
def test_the_result_keeps_its_class(module, pack):
    model = module(lambda self, x: pack(padded(y := self.a(x)), y), a=conv())
    found, wanted = adapt(model).model(SEQUENCE), model(SEQUENCE)
    assert type(found) is type(wanted)
    torch.testing.assert_close(found, wanted)


def test_what_is_not_trained_stays_so(module):
    def forward(self, x):
        y = functional.conv1d(self.a(x), self.filter).permute(2, 0, 1)
        return self.attention(y, y, y, need_weights=False)[0]

    model = module(forward, a=conv(), attention=nn.MultiheadAttention(8, 2).requires_grad_(False))
    model.register_buffer("filter", torch.randn(8, 8, 1))
    adapted = adapt(model)
    assert {"plain-layer", "attention-by-bmm"} <= {change.adaptation for change in adapted.changes}
    assert [name for name, weight in adapted.model.named_parameters() if weight.requires_grad] == ["a.weight", "a.bias"]


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_recurrent_layer_keeps_its_dropout(module, wrapped):
    layer = nn.GRU(4, 4, 2, dropout=0.5, batch_first=True)
    adapted = adapt(module(lambda self, x: self.layer(x), layer=layer) if wrapped else layer, SEQUENCE[:, :2])
    assert adapted.changes and not torch.equal(adapted.model(SEQUENCE)[0], adapted.model(SEQUENCE)[0])


class Reversed(torch.autograd.Function):
    forward = staticmethod(lambda _, y: y.view_as(y))
    backward = staticmethod(lambda _, gradient: -gradient)


def _noisy(layer, y):
    return y + torch.randn_like(y) if layer.training else y


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (lambda self, y: y * torch.no_grad()(torch.sigmoid)(y), "turns gradients off"),
        (lambda self, y: Reversed.apply(y), "autograd function"),
        (_noisy, "something else in training"),
        (lambda self, y: y * 2 if self.training and random.random() < 0.01 else y, "something else in training"),
    ],
)
def test_a_module_that_trains_otherwise_is_left_alone_and_its_parts_are_adapted(module, step, reason):
    part = module(lambda self, x: padded(self.a(x)), a=conv())
    model = module(lambda self, x: padded(step(self, self.part(x))), part=part)
    adapted = adapt(model)
    assert type(adapted.model) is type(model) and [change.module for change in adapted.changes] == ["part/pad"]
    assert reason in " ".join(adapted.notes)


def test_a_dropout_that_ignores_the_mode_goes_on_doing_so(module):
    adapted = adapt(module(lambda self, x: padded(functional.dropout(self.a(x), 0.5, False)), a=conv()))
    assert adapted.changes and torch.equal(adapted.model.train()(SEQUENCE), adapted.model(SEQUENCE))


@pytest.mark.parametrize(
    ("other", "how"),
    [
        (lambda self, x: self.a(x) * (self.calls.append(0) or len(self.calls)), "gave other outputs"),
        (lambda self, x: self.a(x) + self.training, "gave other outputs in training mode"),
        (lambda self, x: functional.dropout(self.a(x), 0.1, self.training), "gave other outputs in training mode"),
        (lambda self, x: self.a(x.detach()), "gave other gradients"),
    ],
)
def test_the_final_comparison_sees_each_kind_of_change(module, other, how):
    layer = conv()
    model = module(lambda self, x: self.a(x), a=layer)
    assert change_of_behaviour(model, model, (SEQUENCE,)) == ""
    assert change_of_behaviour(model, module(other, a=layer, calls=[]), (SEQUENCE,)) == how


def test_fix_is_promised_only_for_what_its_search_mends(module):
    model = module(lambda self, x: self.a(x).var(2).clamp(min=1e-4).sqrt(), a=conv())
    report = lnnkb.torch.check(model, SEQUENCE, "arcs")
    assert report.errors() and not any(finding.repair for finding in report.errors())
    assert all(finding.repair for finding in adapt(model).report.errors())


def test_a_model_may_keep_its_settings_in_a_python_module():
    model = nn.Sequential(nn.Conv2d(8, 8, 3), nn.ReLU())
    model.config = random
    assert lnnkb.torch.check(model, torch.zeros(1, 8, 8, 8), "arcs").verdict == "supported"
