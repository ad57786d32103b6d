"""Choosing the memory of each tensor. Nothing spills: what does not fit is refused later."""

from lnnkb.engine.options import PSRAM, SHARE_MEM
from lnnkb.engine.rewrites.edit import Edit
from lnnkb.graph.model import ITEM_BYTES


def place_tensors(edit: Edit) -> None:
    options = edit.target.options
    unused = dict(options.memory)
    for tensor in edit.graph.tensors():
        size, item_bytes = tensor.size, ITEM_BYTES.get(tensor.dtype or "")
        if tensor.constant:
            tensor.memory = options.memory.get("params", PSRAM)
        elif tensor.name in options.memory:
            tensor.memory = options.memory[tensor.name]
            unused.pop(tensor.name, None)
        elif size is not None and item_bytes:
            tensor.memory = PSRAM if size * item_bytes > (options.threshold4 or 0) else SHARE_MEM
    edit.notes += [
        f"-m {name}: no such activation is left, so it has no effect." for name in unused if name != "params"
    ]
