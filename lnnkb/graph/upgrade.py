"""Opening local functions and raising old opsets, by ONNX's own tools. They load onnx, so only such files pay."""

from __future__ import annotations

from lnnkb.errors import ModelError
from lnnkb.graph.model import Graph
from lnnkb.graph.reader import OLDEST_OPSET, graph_of


def upgraded(graph: Graph) -> tuple[Graph, list[str]]:
    """The same network in plain, recent operators, and notes on what was done to it."""
    if graph.source is None:
        return graph, []
    import onnx
    from onnx import version_converter

    original, folder = graph.source
    model, notes = onnx.ModelProto.FromString(original.SerializeToString()), []
    if model.functions:
        try:
            from onnx.inliner import inline_local_functions

            model = inline_local_functions(model)
        except ImportError:
            raise ModelError(
                f"the model has local functions, which onnx {onnx.__version__} cannot open; "
                "export it without export_modules_as_functions, or check it under onnx 1.15 or later"
            ) from None
        except Exception as error:  # ONNX's C++ raises several unrelated types
            raise ModelError(f"its local functions cannot be opened: {_last_line(error)}") from None
        notes.append("Local functions were opened, and their bodies judged; a finding may name a node of a body.")
    if graph.opset and graph.opset < OLDEST_OPSET:
        try:
            model = version_converter.convert_version(model, OLDEST_OPSET)
        except Exception as error:
            cause = _last_line(error)
            notes.append(f"ONNX cannot convert it from opset {graph.opset} ({cause}), which may cause the findings.")
    result = graph_of(model, folder)
    result.producer_name = graph.producer_name
    return result, notes


def _last_line(error: Exception) -> str:
    """Without the place in ONNX's source that its assertions start with."""
    return str(error).strip().rpartition("\n")[2].rpartition("failed: ")[2][:160]
