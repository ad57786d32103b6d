"""Checking a whole model."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from lnnkb.costs.budget import hold_to_budget
from lnnkb.engine.dimensions import bind_dimensions
from lnnkb.engine.linger_config import LingerConfig
from lnnkb.engine.pipeline import Analysis, analyse, stated_platforms
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Budget, Settings
from lnnkb.engine.state import bind_states
from lnnkb.engine.verdict import build_report
from lnnkb.errors import ModelError, UsageError
from lnnkb.graph.model import Graph
from lnnkb.graph.reader import read_graph
from lnnkb.graph.upgrade import upgraded
from lnnkb.records.matrix import Matrix

if TYPE_CHECKING:
    from onnx import ModelProto

    from lnnkb.costs.profile import Profile


@dataclass
class Examination:
    """A report, with what it was made from."""

    report: Report
    graph: Graph
    analysis: Analysis
    budget: Budget = field(default_factory=Budget)

    def profile(self) -> Profile:
        from lnnkb.costs.tally import tally
        from lnnkb.costs.timing import place_of_package

        return tally(self.graph, self.analysis, self.report, place_of_package(self.budget))


def check_model(model: str | os.PathLike[str] | ModelProto, settings: Settings) -> Report:
    """Raises ModelError or UsageError for unusable input."""
    return examine_model(model, settings).report


def examine_model(model: str | os.PathLike[str] | ModelProto, settings: Settings) -> Examination:
    name = os.fspath(model) if isinstance(model, str | os.PathLike) else str(model.graph.name) or "model"
    return examine(read_graph(model), name, settings)


def examine(graph: Graph, name: str, settings: Settings) -> Examination:
    notes: list[str] = []
    settings = settings.for_model(graph)
    bind_states(graph, settings.states)
    if graph.source and not is_export(graph, settings.matrix):
        plain, on_upgrade = upgraded(graph)
        if is_float(plain, settings.matrix):  # the packer is given an export as it is
            graph, notes = replace(plain, states=graph.states), on_upgrade
    target = settings.target(platform_for(graph, settings))
    notes += bind_dimensions(graph, settings.input_shapes, settings.options)
    if is_float(graph, settings.matrix):
        from lnnkb.preflight.forecast import preflight  # a check of an export need not load it

        report, analysis = preflight(graph, name, target, settings)
    else:
        if settings.linger_config != LingerConfig():
            notes.append("Linger's configuration was not used: an export states its own widths and rounding.")
        analysis = analyse(graph, target)
        report = build_report(analysis, name, settings.through or "numerics")
    hold_to_budget(report, settings, graph, analysis)
    report.notes += [*notes, *settings.release_notes()]
    return Examination(report, graph, analysis, settings.budget)


def is_export(graph: Graph, matrix: Matrix) -> bool:
    """Whether any node is Linger's."""
    records = [matrix.op_types[op_type] for op_type in {node.op_type for node in graph.nodes} & matrix.op_types.keys()]
    by_domain = any(node.domain == "linger" for node in graph.nodes)
    return by_domain or any(record.quantized for record in records) or bool(stated_platforms(graph))


def is_float(graph: Graph, matrix: Matrix) -> bool:
    """Whether the model has yet to go through Linger. That includes one which another tool has quantized."""
    if is_export(graph, matrix):
        return False
    layers = {op_type for record in matrix.exports if record.only_in_float for op_type in record.onnx}
    telling = (node.op_type in layers or node.domain.startswith("com.microsoft") for node in graph.nodes)
    return graph.producer_name not in ("lnnkb", "") or any(telling)


def platform_for(graph: Graph, settings: Settings) -> str:
    """The given platform, else the graph's own. None is assumed."""
    if platform := settings.platform or next(iter(stated_platforms(graph)), settings.linger_config.platform):
        return settings.matrix.platform(platform).platform
    raise UsageError(f"the graph states no platform; pass -p with one of {', '.join(settings.matrix.platforms)}")


def report_for(path: str, settings: Settings) -> Report:
    """As `check_model`, but unusable input becomes a report too, so that one bad file loses no other's."""
    try:
        return check_model(path, settings)
    except (ModelError, UsageError) as error:
        return error_report(path, settings, error)


def error_report(path: str, settings: Settings, error: Exception) -> Report:
    report = Report(path, settings.platform, settings.release, "error", error=str(error))
    report.findings.append(Finding("input", "error", "export", None, None, str(error), "", "none"))
    return report
