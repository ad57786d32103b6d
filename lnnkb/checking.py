"""Checking a whole model."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lnnkb.engine.dimensions import bind_dimensions
from lnnkb.engine.pipeline import analyse, stated_platforms
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Settings
from lnnkb.engine.verdict import build_report
from lnnkb.errors import ModelError, UsageError
from lnnkb.graph.model import Graph
from lnnkb.graph.reader import read_graph
from lnnkb.records.matrix import Matrix

if TYPE_CHECKING:
    from onnx import ModelProto


def check_model(model: str | os.PathLike[str] | ModelProto, settings: Settings) -> Report:
    """Raises ModelError or UsageError for unusable input."""
    name = os.fspath(model) if isinstance(model, str | os.PathLike) else str(model.graph.name) or "model"
    return check_graph(read_graph(model), name, settings)


def check_graph(graph: Graph, name: str, settings: Settings) -> Report:
    target = settings.target(platform_for(graph, settings))
    notes = bind_dimensions(graph, settings.input_shapes, settings.options)
    if is_float(graph, settings.matrix):
        from lnnkb.preflight.forecast import preflight  # a check of an export need not load it

        report = preflight(graph, name, target, settings)
    else:
        report = build_report(analyse(graph, target), name, settings.through or "numerics")
    report.notes += [*notes, *settings.release_notes()]
    return report


def is_float(graph: Graph, matrix: Matrix) -> bool:
    """Whether the model has yet to go through Linger. That includes one which another tool has quantized."""
    op_types = {node.op_type for node in graph.nodes}
    records = [matrix.op_types[op_type] for op_type in op_types & matrix.op_types.keys()]
    if any(record.quantized for record in records) or stated_platforms(graph):
        return False
    if any(node.domain == "linger" for node in graph.nodes):
        return False
    layers = {op_type for record in matrix.records("exports") if record.only_in_float for op_type in record.onnx}
    return graph.producer_name == "pytorch" or bool(op_types & layers)


def platform_for(graph: Graph, settings: Settings) -> str:
    """The given platform, else the graph's own. None is assumed."""
    if platform := settings.platform or next(iter(stated_platforms(graph)), None):
        return settings.matrix.platform(platform).platform
    raise UsageError(f"the graph states no platform; pass -p with one of {', '.join(settings.matrix.platforms)}")


def report_for(path: str, settings: Settings) -> Report:
    """As `check_model`, but unusable input becomes a report too, so that one bad file loses no other's."""
    try:
        return check_model(path, settings)
    except (ModelError, UsageError) as error:
        report = Report(path, settings.platform, settings.release, "error", error=str(error))
        report.findings.append(Finding("input", "error", "export", None, None, str(error), "", "none"))
        return report
