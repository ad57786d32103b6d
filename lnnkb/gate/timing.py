"""Time, as far as tprofile can tell it: its figure for each of the user's layers, and how much that leaves out."""

from __future__ import annotations

import csv
import io
import shlex
from collections.abc import Container, Sequence
from math import floor
from typing import TYPE_CHECKING

from lnnkb.costs.profile import Profile, TimeEstimate
from lnnkb.engine.settings import Settings
from lnnkb.gate.folder import Files
from lnnkb.gate.tools import Tools
from lnnkb.toolchain.profiler import run_profiler
from lnnkb.triage.reading import tools_of

if TYPE_CHECKING:
    from onnx import ModelProto

_KINDS_SHOWN = 5


def add_time(profile: Profile, model: ModelProto, settings: Settings, tools: Tools) -> Files:
    """Fill in the profile's time and its layers' cycles. Gives tprofile's table, or the log of its failure."""
    platforms = tools_of(settings.matrix)["tprofile"].platforms
    if profile.platform not in platforms:
        profile.time = TimeEstimate(None, f"not estimated: tprofile knows only {', '.join(platforms)}")
        return {}
    if not tools.python:
        remedy = "run `lnnkb toolchain install`, or name it with --python"
        profile.time = TimeEstimate(None, f"not estimated: tprofile needs the packer's Python; {remedy}")
        return {}
    run = run_profiler(tools.python, model, profile.platform, settings.options.arguments(), tools.seconds)
    if run.cycles is None:
        cause = "tprofile cannot read this model" if run.dumped else "the packer failed on this model"
        profile.time, files = TimeEstimate(None, f"not estimated: {cause}"), {"logs/tprofile.log": run.process.log}
    else:
        profile.time, table = share_out(run.cycles, profile), io.StringIO()
        csv.writer(table, lineterminator="\n").writerows([("op_name", "op_cycles"), *run.cycles])
        files = {"cycles.csv": table.getvalue()}
    profile.time.commands = [shlex.join(command) for command in run.commands]
    return {name: text.encode(errors="replace") for name, text in files.items()}


def share_out(nodes: Sequence[tuple[str, int | None]], profile: Profile) -> TimeEstimate:
    """Give each layer the cycles of the nodes that the packer made of it. One without a figure spoils its layer's."""
    layers = {layer.name: layer for layer in profile.layers}
    pieces: dict[str, list[int | None]] = {layer.name: [] for layer in profile.layers if layer.macs != 0}
    for name, cycles in nodes:
        pieces.setdefault(_owner(name, layers), []).append(cycles)
    counted = {name: sum(filter(None, found)) for name, found in pieces.items() if found and None not in found}
    left_out = [name for name in pieces if name not in counted]
    for layer in profile.layers:
        layer.cycles = counted.get(layer.name)
    total, macs = sum(counted.values()), profile.totals.macs
    share = sum(layers[name].macs or 0 for name in counted if name in layers) / macs if macs else None
    kinds = list(dict.fromkeys(layers[name].op_type if name in layers else "added nodes" for name in left_out))
    lacking = ", ".join(kinds[:_KINDS_SHOWN]) + " and others" * (len(kinds) > _KINDS_SHOWN)
    if not total:
        detail = f"not estimated: tprofile has no figure for {lacking or 'these layers'}"
        return TimeEstimate(None, detail, macs_share=share, left_out=left_out)
    detail = f"tprofile estimates {total} cycles for all {len(counted)} layers that run"
    if left_out:
        # Rounded down, so that a part never reads as the whole.
        part = "" if share is None else f", which hold {floor(share * 100)}% of the MACs"
        detail = (
            f"tprofile estimates {total} cycles for {len(counted)} of the {len(pieces)} layers that run{part}. "
            f"It has no figure for the others ({lacking}), so the model takes longer"
        )
    return TimeEstimate(total, f"{detail}. This is the vendor's formula, not a measurement.", [], share, left_out)


def _owner(name: str, layers: Container[str]) -> str:
    """The packer names a piece by appending `_0`, `_concat` and the like. A node of its own stands for itself."""
    stem = name
    while stem and stem not in layers:
        stem = stem.rpartition("_")[0]
    return stem or name
