"""tpacker hands dimension names and some string attributes to Python's `eval`, so models are screened first."""

import re

from lnnkb.errors import ModelError
from lnnkb.graph.model import Graph

_PLAIN_NAME = re.compile(r"[^\W\d]\w*")
_PLAIN_TEXT = re.compile(r"[\w -]*")
_EVALUATED_ATTRIBUTES = ("kernel_shape", "strides", "stride", "pads", "dilations", "output_padding")


def screen(graph: Graph) -> None:
    """Raise ModelError for a model that could make a vendor tool run code."""
    for tensor in graph.inputs:
        for name in filter(None, tensor.dim_names):
            if not _PLAIN_NAME.fullmatch(name):
                raise ModelError(
                    f"input {tensor.name!r} has the dimension name {name!r}, which tpacker would run as Python; "
                    "rename it to a plain identifier"
                )
    for node in graph.nodes:
        for key, value in node.attributes.items():
            texts = [item for item in (value if isinstance(value, tuple) else (value,)) if isinstance(item, str)]
            if texts and (key in _EVALUATED_ATTRIBUTES or not all(map(_PLAIN_TEXT.fullmatch, texts))):
                raise ModelError(
                    f"node {node.name!r} has text in attribute {key!r} that tpacker could run as Python: {texts[0]!r}"
                )
        for tensor in node.reads():
            if tensor.dtype == "string":
                raise ModelError(f"tensor {tensor.name!r} holds text, which tpacker could run as Python")
