"""One short name for each layer of a page, so that its findings, chart and tables agree."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from lnnkb.costs.profile import Profile
from lnnkb.engine.places import short_name
from lnnkb.engine.report import Report


def layer_names(report: Report, profile: Profile) -> dict[str, str]:
    """By the node's name: its module, with the operator and a number where the module has several nodes."""
    modules = {finding.node: finding.module for finding in report.findings if finding.module}
    op_types = {finding.node: finding.op_type for finding in report.findings if finding.node}
    op_types = {layer.name: layer.op_type for layer in profile.layers} | op_types
    shorts = {node: short_name(node) for node in op_types}
    sharing, taken, names = Counter(shorts.values()), Counter[str](), {}
    for node, short in shorts.items():
        name = f"{short}/{op_types[node]}" if sharing[short] > 1 else short
        name = name if modules.get(node, short) == short else f"{modules[node]} [{name}]"
        taken[name] += 1
        names[node] = name + f" #{taken[name]}" * (taken[name] > 1)
    return names


def renamed(profile: Profile, names: Mapping[str, str]) -> Profile:
    def name(node: str) -> str:
        return names.get(node) or short_name(node)

    result = replace(profile, layers=[replace(layer, name=name(layer.name)) for layer in profile.layers])
    if peak := profile.peak:
        buffers = [replace(buffer, node=buffer.node and name(buffer.node)) for buffer in peak.buffers]
        result.peak = replace(peak, layer=name(peak.layer), buffers=buffers)
    if profile.time:
        result.time = replace(profile.time, left_out=list(map(name, profile.time.left_out)))
    return result
