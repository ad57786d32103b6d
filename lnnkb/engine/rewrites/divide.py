"""Rewrites that cut one node into several over ranges of its output channels, and join the results."""

from collections.abc import Sequence

from lnnkb.engine.rewrites.edit import Edit, index_list
from lnnkb.graph.model import Node, Tensor
from lnnkb.records.expression.functions import with_dim

# Beyond this the pieces are not built; a model that needs more is reported as unknown or by another condition.
_MOST_PIECES = 4096


def divide_groups(edit: Edit) -> None:
    divided: set[Tensor] = set()
    for node, parameters in edit.triggered():
        count, source = parameters["count"], edit.source(node)
        if not 1 < count <= _MOST_PIECES:
            continue
        if source in divided:
            edit.mark(node, "divided-again")
        divided.add(source)
        shares = [Tensor(f"{source.name}_{index}") for index in range(count)]
        edit.add(node, "Split", "split", [source], shares).attributes = {"axis": 1, "dims": count}
        pieces = make_pieces(edit, node, shares, [parameters["size"]] * count, weight_axis=0)
        for piece in pieces:
            piece.attributes["group"] = 1
        join(edit, node, [piece.outputs[0] for piece in pieces], node.outputs[0], axis=1)
        edit.remove(node, "divided")


def split_outputs(edit: Edit) -> None:
    for node, parameters in edit.triggered():
        count, size, axis = parameters["count"], parameters["size"], parameters["output_axis"]
        if not 1 < count <= _MOST_PIECES:
            continue
        starts = [min(index * size, parameters["total"]) for index in range(count)]
        sizes = [end - start for start, end in zip(starts, [*starts[1:], parameters["total"]], strict=True)]
        pieces = make_pieces(edit, node, [edit.source(node)] * count, sizes, parameters["weight_axis"])
        results = [piece.outputs[0] for piece in pieces]
        if parameters.get("ranks_pieces"):
            _rank_pieces(edit, node, results, starts)
        else:
            join(edit, node, results, node.outputs[0], axis)
        edit.remove(node, "split")


def make_pieces(
    edit: Edit, node: Node, sources: Sequence[Tensor], sizes: Sequence[int], weight_axis: int
) -> list[Node]:
    """The bias is cut as the weights are, even where it is shorter."""
    pieces, start = [], 0
    for index, (source, size) in enumerate(zip(sources, sizes, strict=True)):
        inputs = [source]
        for tensor, axis in zip(list(node.reads())[1:], (weight_axis, 0), strict=False):
            part = tensor.like(f"{tensor.name}_{index}")
            dims = tensor.dims
            part.shape = part.true_shape = with_dim(dims, axis, max(min(size, dims[axis] - start), 0)) if dims else None
            inputs.append(part)
        start += size
        result = node.outputs[0].like(f"{node.outputs[0].name}_{node.name}_{index}")
        piece = edit.add(node, node.op_type, str(index), inputs, result)
        piece.attributes = dict(node.attributes)
        piece.marks |= node.marks | {"piece"}
        pieces.append(piece)
    return pieces


def join(edit: Edit, node: Node, parts: Sequence[Tensor], whole: Tensor, axis: int) -> None:
    scale = node.attributes.get("scale_o")
    scales = {f"scale_x_{index}": scale for index in range(len(parts))}
    edit.add(node, "iqCat", "concat", parts, whole).attributes = {"axis": axis, "scale_o": scale, **scales}


def _rank_pieces(edit: Edit, node: Node, results: Sequence[Tensor], starts: Sequence[int]) -> None:
    """Ahead of an ArgMax, each piece gives only its best value and index, and the best of those wins."""
    argmax = node.outputs[0].consumers[0]
    best_one = {"dim": -1, "max_num": 1, "platform": edit.target.platform.spelling}
    bests = [Tensor(f"{result.name}_best") for result in results]
    for index, (result, start, best) in enumerate(zip(results, starts, bests, strict=True)):
        offset = index_list(f"{result.name}_offset", start)
        edit.add(node, "topN", f"{index}_topN", [result, offset], best).attributes = dict(best_one)
    candidates = Tensor(f"{node.name}_candidates")
    join(edit, node, bests, candidates, axis=-1)
    edit.add(node, "topN2", "topN2", [candidates], argmax.outputs).attributes = dict(best_one)
    edit.remove(argmax, "fused")
