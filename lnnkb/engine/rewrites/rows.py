"""Cutting a linear layer into several over ranges of its input's rows."""

from lnnkb.engine.rewrites.divide import join
from lnnkb.engine.rewrites.edit import Edit
from lnnkb.graph.model import Tensor
from lnnkb.records.arithmetic import ceil_div

ROW_PIECE = "row-piece"


def split_rows(edit: Edit) -> None:
    """Each piece stores the whole weights again, and may then be split over its outputs."""
    for node, parameters in edit.triggered():
        source, whole, axis = edit.source(node), node.outputs[0], parameters["axis"]
        total = (source.dims or ())[axis]
        size = ceil_div(total, parameters["count"])
        sizes = tuple(min(size, total - start) for start in range(0, total, size))
        shares = [Tensor(f"{source.name}_{node.name}_{index}") for index in range(len(sizes))]
        split = edit.add(node, "Split", "split", [source], shares)
        split.attributes = {"axis": axis, "dims": len(sizes), "split": sizes}
        split.marks |= {ROW_PIECE}
        results = [whole.like(f"{whole.name}_{node.name}_{index}") for index in range(len(sizes))]
        for index, (share, result) in enumerate(zip(shares, results, strict=True)):
            stored = [tensor.like(f"{tensor.name}_{index}") for tensor in list(node.reads())[1:]]
            piece = edit.add(node, node.op_type, str(index), [share, *stored], result)
            piece.attributes = dict(node.attributes)
            piece.marks |= node.marks | {"piece", ROW_PIECE}
        join(edit, node, results, whole, axis)
        edit.remove(node, "split")
