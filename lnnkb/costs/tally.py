"""From an analysis to a Profile."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lnnkb.costs.macs import count_macs, with_true_shapes
from lnnkb.costs.occupancy import occupancy
from lnnkb.costs.profile import Layer, PackagePort, Profile, Totals
from lnnkb.costs.timing import NodeCycles, Place, estimate, schedule
from lnnkb.engine.memory import request_memory
from lnnkb.engine.options import SHARE_MEM
from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.report import Report
from lnnkb.graph.model import ITEM_BYTES, Graph, Node, Tensor

_CONVERSIONS = ("Quant", "Dequant", "Requant")


def tally(graph: Graph, analysis: Analysis, report: Report, place: Place = "psram") -> Profile:
    """`graph` is the user's. For a float model, all but the MACs are those of the export that is predicted."""
    target, use, packed = analysis.target, analysis.memory, analysis.rewritten
    exported = with_true_shapes(analysis.loaded, target)
    own = exported if graph is analysis.loaded else with_true_shapes(graph, target)
    written, steps = _by_root(exported.nodes), _by_root(packed.nodes)
    placed = {tensor.name: tensor.memory for tensor in packed.tensors()}
    requests = request_memory(packed, target) if use else {}
    in_use, peak = occupancy(packed.nodes if use else (), requests.get(SHARE_MEM, ()))
    counted: set[Tensor] = set()
    layers, timed = [], schedule(analysis)
    time, cycles = estimate(timed, target.platform.platform, place), defaultdict[Node, list[NodeCycles]](list)
    for piece_cycles in timed.counted if timed else ():
        cycles[piece_cycles.node.root].append(piece_cycles)
    left_out = set(time.left_out)
    for node in own.nodes:
        macs, parts = count_macs(node, target), written.get(node.root, [])
        if not parts and macs == 0:
            continue  # size arithmetic, or part of a layer that another node stands for
        stored = {tensor for part in parts for tensor in part.reads() if _is_parameter(tensor)} - counted
        counted |= stored
        main = next((part for part in reversed(parts) if part.op_type not in _CONVERSIONS), node)
        results = [tensor for tensor in main.outputs if tensor.name]
        layer = Layer(node.name, node.op_type, macs, _bytes(stored), _bytes(results), _shape(main.outputs[0]))
        if pieces := steps.get(node.root):
            constants = (tensor for piece in pieces for tensor in piece.reads() if _is_parameter(tensor))
            layer.parameters_in = next((tensor.memory for tensor in constants), None)
            layer.output_in = pieces[-1].outputs[0].memory
        layer.output_in, layer.share_mem = placed.get(main.outputs[0].name, layer.output_in), in_use.get(node.root)
        if timed and node.root in cycles and node.name not in left_out:
            spent = cycles[node.root]
            layer.cycles = sum(it.as_tprofile for it in spent)
            layer.flash_ms, layer.psram_ms = timed.milliseconds("flash", spent), timed.milliseconds("psram", spent)
        layers.append(layer)
    stored_sizes = [request.bytes for found in requests.values() for request in found if request.kind == "parameters"]
    totals = Totals(
        _total(layer.macs for layer in layers),
        _total(layer.parameter_bytes for layer in layers),
        use.share_mem_bytes if use else None,
        use.psram_bytes if use else None,
        sum(stored_sizes) if use else None,
        None if left_out else time.milliseconds,
    )
    if timed and totals.macs:
        time.macs_share = sum(layer.macs or 0 for layer in layers if layer.name not in left_out) / totals.macs
    inputs, outputs = [_port(tensor) for tensor in packed.inputs], [_port(tensor) for tensor in packed.outputs]
    if report.linger:
        inputs, outputs = ([replace(port, scale=None) for port in ports] for ports in (inputs, outputs))
    names = (report.model, target.platform.platform, report.toolchain)
    profile = Profile(*names, report.verdict, totals, layers, inputs, outputs, use, peak, time)
    profile.notes = list(_notes(profile, report, graph))
    return profile


def _by_root(nodes: Iterable[Node]) -> dict[Node, list[Node]]:
    groups = defaultdict(list)
    for node in nodes:
        groups[node.root].append(node)
    return groups


def _is_parameter(tensor: Tensor) -> bool:
    """Constants of 64-bit integers are shapes, axes and bounds."""
    return tensor.constant and tensor.producer is None and tensor.dtype != "int64"


def _total(counts: Iterable[int | None]) -> int | None:
    found = list(counts)
    return None if None in found else sum(filter(None, found))


def _bytes(tensors: Iterable[Tensor]) -> int | None:
    sizes = ((tensor.size, ITEM_BYTES.get(tensor.dtype or "")) for tensor in tensors)
    return _total(None if count is None or width is None else int(count) * width for count, width in sizes)


def _shape(tensor: Tensor) -> list[int] | None:
    return None if tensor.dims is None else [int(size) for size in tensor.dims]


def _port(tensor: Tensor) -> PackagePort:
    return PackagePort.of(tensor.name, tensor.dtype, tensor.dims, tensor.scale if "int" in str(tensor.dtype) else None)


def _notes(profile: Profile, report: Report, graph: Graph) -> Iterator[str]:
    if report.linger:
        yield f"Sizes are those of the 8-bit export that Linger {report.linger} would write. Training sets the scales."
    if report.stages["pack"] == "fail" or report.stages["export"] == "fail":
        yield "The model does not pack as it is, so its memory, inputs and outputs may yet change; see `lnnkb check`."
    if any(tensor.dims is None for tensor in graph.inputs):
        yield "An input's size is open. Pass --input-shape NAME=1,3,32,32, or -c NAME=MIN:MAX:FACTOR."
    elif uncounted := next((layer for layer in profile.layers if layer.macs is None), None):
        yield f"The MACs of {uncounted.name} ({uncounted.op_type}) cannot be counted, so there is no total."
    if any(tensor.dynamic for tensor in graph.inputs):
        yield "Dynamic dimensions are counted at their declared maximum."
