"""PyTorch's names and defaults for the arguments of its functions, most of which are built in and do not tell."""

from collections.abc import Mapping, Sequence
from typing import Any

SYNONYMS = {
    **dict.fromkeys(("concat", "concatenate"), "cat"),
    **dict.fromkeys(("truediv", "itruediv", "idiv", "true_divide", "divide"), "div"),
    **dict.fromkeys(("swapaxes", "swapdims"), "transpose"),
    **dict.fromkeys(("iadd", "radd"), "add"),
    **dict.fromkeys(("imul", "rmul", "multiply"), "mul"),
    **dict.fromkeys(("isub", "subtract"), "sub"),
    **dict.fromkeys(("rtruediv",), "rdiv"),
    "clip": "clamp",
    "negative": "neg",
    "split_with_sizes": "split",
    "mm": "matmul",
}
_KEYWORDS = {"axis": "dim", "keepdims": "keepdim", "self": "input", "tensor": "input", "split_size": "sections"}
_KEYWORDS |= {"split_size_or_sections": "sections", "mat2": "other"}

_WINDOW = {"kernel_size": None, "stride": None, "padding": 0}
_PARAMETERS: dict[str, dict[str, Any]] = {
    "conv1d conv2d conv3d": {"weight": None, "bias": None, "stride": 1, "padding": 0, "dilation": 1, "groups": 1},
    "conv_transpose1d conv_transpose2d conv_transpose3d": {
        **{"weight": None, "bias": None, "stride": 1, "padding": 0},
        **{"output_padding": 0, "groups": 1, "dilation": 1},
    },
    "linear": {"weight": None, "bias": None},
    "embedding": {"weight": None, "padding_idx": None},
    "batch_norm instance_norm": {
        **dict.fromkeys(("running_mean", "running_var", "weight", "bias")),
        **{"training": False, "momentum": 0.1, "eps": 1e-5},
    },
    "layer_norm": {"normalized_shape": None, "weight": None, "bias": None, "eps": 1e-5},
    "group_norm": {"num_groups": None, "weight": None, "bias": None, "eps": 1e-5},
    "max_pool1d max_pool2d": {**_WINDOW, "dilation": 1, "ceil_mode": False},
    "avg_pool1d avg_pool2d": {**_WINDOW, "ceil_mode": False, "count_include_pad": True, "divisor_override": None},
    "adaptive_avg_pool1d adaptive_avg_pool2d adaptive_max_pool1d adaptive_max_pool2d": {"output_size": None},
    "mean sum amax max": {"dim": None, "keepdim": False},
    "var std": {"dim": None, "unbiased": True, "keepdim": False, "correction": None},
    "add sub rsub": {"other": None, "alpha": 1},
    "mul div rdiv matmul bmm": {"other": None, "rounding_mode": None},
    "pow": {"exponent": None},
    "cat stack unbind": {"dim": 0},
    "split chunk": {"sections": None, "dim": 0},
    "narrow": {"dim": None, "start": None, "length": None},
    "select index_select": {"dim": None, "index": None},
    "getitem": {"index": None},
    "softmax log_softmax squeeze unsqueeze": {"dim": None},
    "glu": {"dim": -1},
    "flatten": {"start_dim": 0, "end_dim": -1},
    "unflatten": {"dim": None, "sizes": None},
    "transpose": {"dim0": None, "dim1": None},
    "movedim moveaxis": {"source": None, "destination": None},
    "roll": {"shifts": None, "dims": None},
    "pad": {"pad": None, "mode": None, "value": None},
    "clamp": {"min": None, "max": None},
    "hardtanh": {"min_val": -1.0, "max_val": 1.0},
    "gelu": {"approximate": "none"},
    "leaky_relu": {"negative_slope": 0.01},
    "prelu": {"weight": None},
    "dropout dropout1d dropout2d dropout3d": {"p": 0.5, "training": True},
    "interpolate": {"size": None, "scale_factor": None, "mode": "nearest", "align_corners": None},
    "pixel_shuffle pixel_unshuffle": {"factor": None},
    "lstm gru": dict.fromkeys(
        ("hx", "params", "has_biases", "num_layers", "dropout", "train", "bidirectional", "batch_first")
    ),
    "lstm_cell gru_cell": dict.fromkeys(("hx", "w_ih", "w_hh", "b_ih", "b_hh")),
    "scaled_dot_product_attention": {
        **dict.fromkeys(("key", "value", "attn_mask")),
        **{"dropout_p": 0.0, "is_causal": False, "scale": None},
    },
    "multi_head_attention_forward": dict.fromkeys(
        (
            *("key", "value", "embed_dim", "num_heads", "in_proj_weight", "in_proj_bias", "bias_k", "bias_v"),
            *("add_zero_attn", "dropout_p", "out_proj_weight", "out_proj_bias", "training", "key_padding_mask"),
            *("need_weights", "attn_mask", "q_proj_weight", "k_proj_weight", "v_proj_weight", "is_causal"),
        )
    ),
}
_BY_NAME = {name: {"input": None, **defaults} for names, defaults in _PARAMETERS.items() for name in names.split()}
_VARIADIC = {"view": "shape", "reshape": "shape", "permute": "dims", "flip": "dims", "expand": "size", "repeat": "size"}


def bind(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """The first argument is always called `input`."""
    given = {_KEYWORDS.get(keyword, keyword): argument for keyword, argument in kwargs.items()}
    if "tensors" in given:
        given["input"] = given.pop("tensors")
    if name in _VARIADIC:
        rest = args[1] if len(args) == 2 and isinstance(args[1], tuple | list) else args[1:]
        return {"input": args[0] if args else None, _VARIADIC[name]: tuple(rest), **given}
    defaults = _BY_NAME.get(name, {"input": None})
    return {**defaults, **dict(zip(defaults, args, strict=False)), **given}


def per_axis(argument: Any, count: int) -> tuple[Any, ...]:
    """One number for each axis, where PyTorch also takes one for all."""
    numbers = tuple(argument) if isinstance(argument, tuple | list) else (argument,)
    numbers = numbers * count if len(numbers) == 1 else numbers
    return tuple(int(number) if isinstance(number, int) else number for number in numbers)
