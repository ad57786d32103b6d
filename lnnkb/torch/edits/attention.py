"""Attention and other matrix products as linear layers and torch.bmm."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from lnnkb.torch.edits.building import arrange, linear, product
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.layers import Attention
from lnnkb.torch.program import Value, values_in
from lnnkb.torch.rewriting import CallSite, need, weights


def _batched(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    if left.dim() == right.dim() == 3:
        return torch.bmm(left, right)
    y = torch.bmm(left.reshape(-1, *left.shape[-2:]), right.reshape(-1, *right.shape[-2:]))
    return y.reshape(*left.shape[:-1], right.shape[-1])


@adaptation
def product_by_bmm(site: CallSite) -> None:
    call = site.call
    if call.name == "einsum":
        _einsum(site)
        return
    need(call.name == "matmul")
    left, right = call["input"], call["other"]
    if right.constant and right.rank == 2:
        site.replace(site.layer(linear(right.example.T)), left)
    else:
        need(min(left.rank, right.rank) > 1 and left.shape[:-2] == right.shape[:-2], "its operands broadcast")
        site.replace(_batched, left, right)


def _einsum(site: CallSite) -> None:
    call = site.call
    given, arrow, result = str(call.args[0]).replace(" ", "").partition("->")
    need(arrow and given.count(",") == 1 and "." not in given, "it is no plain product of two tensors")
    left, right = given.split(",")
    shared = [letter for letter in left if letter in right and letter in result]
    summed = [letter for letter in left if letter in right and letter not in result]
    rows, columns = (
        [letter for letter in left if letter not in right],
        [letter for letter in right if letter not in left],
    )
    order = [*shared, *rows, *columns]
    need(sorted(order) == sorted(result), "it sums over an axis of one operand")

    def multiplied(one: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
        sizes = dict(zip(left + right, (*one.shape, *other.shape), strict=True))

        def grouped(x: torch.Tensor, letters: str, *groups: Sequence[str]) -> torch.Tensor:
            x = arrange(x, [letters.index(letter) for group in groups for letter in group])
            return x.reshape(*(product([sizes[letter] for letter in group]) for group in groups))

        y = torch.bmm(grouped(one, left, shared, rows, summed), grouped(other, right, shared, summed, columns))
        return arrange(y.reshape(*(sizes[letter] for letter in order)), [order.index(letter) for letter in result])

    site.replace(multiplied, *values_in(call.args))


def _bias_of(site: CallSite, mask: Value | None, hides: bool) -> torch.Tensor | None:
    """A stored mask as a summand of the scores. `hides` is the value of a boolean mask at what is not to be seen."""
    if mask is None:
        return None
    need(mask.constant or not site.exact, "its mask is computed from an input")
    stored = mask.example.detach()
    hidden = stored == hides if stored.dtype == torch.bool else stored.isneginf()
    bias = torch.zeros(stored.shape) if stored.dtype == torch.bool else stored.clone()
    need(mask.constant or not (hidden.any() or bias.any()), "the example's mask hides something")
    return bias.masked_fill(hidden, site.constants["hidden_score"]) if hidden.any() or bias.any() else None


@adaptation
def attention_by_bmm(site: CallSite) -> None:
    call = site.call
    if call.name == "scaled_dot_product_attention":
        _fused_attention(site)
        return
    need(call.name == "multi_head_attention_forward")
    need(call["bias_k"] is None and not call["add_zero_attn"], "it has add_bias_kv or add_zero_attn")
    need(call.x.rank == 3, "its input has no batch axis")
    need(_bias_of(site, call["key_padding_mask"], True) is None, "it has a padding mask")
    packed, biases = weights(call["in_proj_weight"]), weights(call["in_proj_bias"])
    matrices = [call[f"{name}_proj_weight"].example for name in "qkv"] if packed is None else packed.chunk(3)
    offsets = [None] * 3 if biases is None else biases.chunk(3)
    scale = (call.x.shape[-1] // call["num_heads"]) ** -0.5
    layers = [
        linear(matrix * factor, None if offset is None else offset * factor)
        for matrix, offset, factor in zip(matrices, offsets, (scale, 1, 1), strict=True)
    ]
    layers.append(linear(call["out_proj_weight"].example, weights(call["out_proj_bias"])))
    bias = _bias_of(site, call["attn_mask"], True)
    attention = site.layer(Attention(*layers, heads=int(call["num_heads"]), dropout=call["dropout_p"], bias=bias))
    site.replace(attention, call.x, call["key"], call["value"])


def _fused_attention(site: CallSite) -> None:
    call = site.call
    need(call.x.shape[:-2] == call["key"].shape[:-2], "its operands broadcast")
    mask = call["attn_mask"]
    if call["is_causal"]:
        mask = Value(torch.ones(call.x.shape[-2], call["key"].shape[-2], dtype=torch.bool).tril(), constant=True)
    learned = mask is not None and mask.example.is_floating_point() and bool(mask.example.isfinite().all())
    scale = call["scale"] or call.x.shape[-1] ** -0.5

    need(not call["dropout_p"], "it has a dropout that is on in eval mode")

    def attended(
        query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, bias: torch.Tensor | None
    ) -> torch.Tensor:
        scores = _batched(query * scale, key.transpose(-2, -1))
        return _batched(torch.softmax(scores if bias is None else scores + bias, -1), value)

    site.replace(attended, call.x, call["key"], call["value"], mask if learned else _bias_of(site, mask, False))
