"""infer → match → rewrite → match again → plan memory, on one graph."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lnnkb.engine.dimensions import open_dimensions
from lnnkb.engine.inference import infer, input_signature, normalise_attributes
from lnnkb.engine.judge import Judge
from lnnkb.engine.memory import plan_memory
from lnnkb.engine.places import module_of
from lnnkb.engine.report import MemoryUse
from lnnkb.engine.rewrites import REWRITES
from lnnkb.engine.rewrites.edit import Edit
from lnnkb.engine.rewrites.stream import STATE_NOTE
from lnnkb.engine.state import state_pairs, suggest_states
from lnnkb.engine.target import Target
from lnnkb.engine.workspace import cramped
from lnnkb.errors import RecordError, UsageError
from lnnkb.graph.model import Dynamic, Graph, Node, Tensor, execution_order, search_depth
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.terms import GRAPH

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim

_PARAMETERS_NOTE = (
    "Parameters are planned in shared memory, but the runtime copies nothing: it points into the package. "
    "Your firmware must put them there, as the C of `lnnkb firmware` does."
)


@dataclass
class Analysis:
    """Everything that the pipeline found, before it is put into words."""

    target: Target
    loaded: Graph
    """The user's graph with its tensors inferred. Its nodes carry the marks of what became of them."""
    judge: Judge
    rewritten: Graph = field(init=False)
    """What the packer would serialise."""
    claims: dict[Node, Claim | None] = field(default_factory=dict)
    """For the live nodes of both graphs."""
    as_loaded: dict[Node, Node] = field(default_factory=dict)
    memory: MemoryUse | None = None
    notes: list[str] = field(default_factory=list)


def stated_platforms(graph: Graph) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(str(node.attributes["platform"]) for node in graph.nodes if "platform" in node.attributes)
    )


def analyse(graph: Graph, target: Target, *, whole_model: bool = True, lowered: bool = False) -> Analysis:
    """`whole_model` is false for a node that is asked about alone; conditions on the graph are then left out."""
    analysis = Analysis(target, graph, judge := Judge(target))
    live = _load(analysis)
    graph_facts = _graph_facts(graph, live, target, lowered)
    working = analysis.rewritten = Graph(live, graph.inputs, graph.outputs, graph.opset).copy()
    _cut(working, target)
    kept = {node.origin for node in working.nodes}
    # The packer checks a node that it then cuts away or folds, but that node never runs.
    judge.violations = [it for it in judge.violations if it.rule.stage in ("export", "pack") or it.node in kept]
    _rewrite(analysis)
    planned = _plan(analysis)
    for node in working.nodes:
        judge.node(node, "rewritten")
    _trace_origins(analysis)
    _match_claims(analysis, live, kept)
    record = target.record(GRAPH)
    rewritten_facts = _shape_facts(working, working.nodes, target) | planned
    if whole_model:
        judge.graph(record, "loaded", graph_facts)
        judge.graph(record, "rewritten", graph_facts | rewritten_facts)
        for pair in state_pairs(graph, working):
            judge.graph(record, "state", graph_facts | {"state_in": pair.fed, "state_out": pair.kept}, pair.reader)
        analysis.notes += suggest_states(graph, working, scales_known=not lowered)
    else:
        # A lone node has no graph to judge, but what it needs of memory it needs in any graph.
        any_graph = {"graph.constants": 1, "graph.unfed": (), "graph.outputs": (), "graph.lowered": lowered}
        judge.graph(record, "rewritten", rewritten_facts | any_graph)
    return analysis


def _plan(analysis: Analysis) -> dict[str, Any]:
    """Plan memory, and give the facts that conditions on it read."""
    try:
        if analysis.target.platform.without_runtime:
            raise Unknown("a memory plan")
        use = analysis.memory = plan_memory(analysis.rewritten, analysis.target)
    except Unknown as missing:
        sizes = ("share_mem_bytes", "psram_bytes", "psram_buffer_bytes", "share_mem_buffer_bytes", "table_bytes")
        return {"graph.cramped": (), **{f"graph.{name}": missing for name in sizes}}
    analysis.notes += [_PARAMETERS_NOTE] if "parameters" in use.share_mem_parts else []
    return {
        "graph.table_bytes": use.table_bytes,
        "graph.cramped": tuple(analysis.target.operator(it.op_type).name for it in cramped(analysis.rewritten.nodes)),
        "graph.share_mem_bytes": use.share_mem_bytes,
        "graph.psram_bytes": use.psram_bytes,
        "graph.share_mem_buffer_bytes": use.share_mem_bytes - use.share_mem_parts.get("parameters", 0),
        "graph.psram_buffer_bytes": use.psram_bytes - use.psram_parts.get("parameters", 0),
    }


def _load(analysis: Analysis) -> list[Node]:
    """Infer and judge the nodes that an output needs; the packer never looks at the others."""
    graph, target = analysis.loaded, analysis.target
    live = execution_order(graph.nodes, graph.outputs)
    for node in set(graph.nodes) - set(live):
        node.marks |= {"dead"}
    Graph(live, graph.inputs, graph.outputs).link()
    for node in live:
        normalise_attributes(node, target)
        infer(node, target)
        if node.outputs[0].constant:
            node.marks |= {"folded"}
        analysis.judge.node(node, "loaded")
    return live


def _cut(graph: Graph, target: Target) -> None:
    """Apply --inputs and --outputs, and drop what folding and the cut leave unused."""
    options = target.options
    tensors = {tensor.name: tensor for tensor in graph.tensors()}

    def named(flag: str, names: tuple[str, ...]) -> list[Tensor]:
        if absent := [name for name in names if name not in tensors or tensors[name].constant]:
            raise UsageError(f"{flag}: the graph computes no tensor named {absent[0]!r}")
        return [tensors[name] for name in names]

    outputs = named("--outputs", options.outputs)
    for tensor in (*graph.outputs, *outputs):
        tensor.kept_to_end = True
    graph.inputs, graph.outputs = named("--inputs", options.inputs) or graph.inputs, outputs or graph.outputs
    graph.prune()


def _rewrite(analysis: Analysis) -> None:
    graph, target, judge = analysis.rewritten, analysis.target, analysis.judge
    analysis.notes += [STATE_NOTE] if target.options.isstream else []
    signatures = {node: input_signature(node) for node in graph.nodes}
    for record in target.matrix.rewrites:
        function = record.functions.get(target.release.version)
        if function and function not in REWRITES:
            raise RecordError(f"{record.file}: there is no rewrite function {function!r}")
        present = {node.op_type for node in graph.nodes}
        judged = {op_type for op_type in present if record.rewrite in target.operator(op_type).conditions}
        for node in graph.nodes if judged else ():
            if node.op_type in judged:
                judge.node(node, record.rewrite)
        met = not record.operators or any(target.operator(op_type).name in record.operators for op_type in present)
        if not (function and met):
            continue
        edit = Edit(graph, record, judge)
        REWRITES[function](edit)
        edit.commit()
        analysis.notes += edit.notes
        for node in graph.nodes if edit.changed else ():
            if (signature := input_signature(node)) != signatures.get(node) or node in edit.altered:
                signatures[node] = signature
                infer(node, target)
                judge.node(node, "loaded")


def _trace_origins(analysis: Analysis) -> None:
    as_loaded = analysis.as_loaded = {node: node for node in analysis.loaded.nodes}
    judged = [it.node for it in analysis.judge.violations] + [it.node for it in analysis.judge.undecided]
    for node in (*analysis.rewritten.nodes, *filter(None, judged)):
        source = node
        while source not in as_loaded and source.origin:
            source = source.origin
        as_loaded[node] = as_loaded.get(source, source)


def _match_claims(analysis: Analysis, live: list[Node], kept: set[Node | None]) -> None:
    """Claims come last, because the path that a node takes shows in the marks that the rewrites left."""
    judge = analysis.judge
    refused = {it.node for it in judge.violations if it.rule.stage == "pack"}
    for node in live:
        node.marks |= {"refused"} if node in refused else set()
        judge.node(node, "marked")
        claim = analysis.claims[node] = judge.claim(node)
        if claim and claim.path == "definition-only" and (claim.graph == "loaded" or node in kept):
            judge.refuse(node, claim)
    for node in analysis.rewritten.nodes:
        derived = "derived" in node.marks
        claim = analysis.claims[node] = judge.claim(node) if derived else analysis.claims[analysis.as_loaded[node]]
        if derived and claim and claim.path == "definition-only":
            judge.refuse(node, claim)


def _graph_facts(graph: Graph, live: list[Node], target: Target, lowered: bool) -> dict[str, Any]:
    stated = stated_platforms(graph)
    computing = [node for node in live if "folded" not in node.marks]
    # Which node first needs a size depends on the axis; it is the first of some operator with weights, if any.
    weighted = [node for node in reversed(computing) if target.operator(node.op_type).record.memory.prefetched]
    firsts = reversed({target.operator(node.op_type).name: node for node in weighted}.values())
    return {
        **_shape_facts(graph, live, target),
        "graph.stated_platforms": stated,
        "graph.platform": stated[0].lower() if stated else target.release.default_platform,
        "graph.open_dims": open_dimensions(graph),
        "graph.dim_names": tuple(name for tensor in graph.inputs for name in tensor.dim_names if name),
        "graph.varying_dims": tuple(
            name
            for tensor in graph.inputs
            for name, size in zip(tensor.dim_names, tensor.shape or (), strict=False)
            if name and isinstance(size, Dynamic)
        ),
        "graph.misplaced": graph.misplaced,
        "graph.dataless": graph.dataless,
        "graph.uncalibrated": tuple(
            node.root.name
            for node in computing
            if all(node.attributes.get(f"scale_{part}") == 1 for part in "xwo") and module_of(node)
        ),
        "graph.loss": graph.loss or "",
        "graph.read_names": () if lowered else tuple({read.name: 0 for node in graph.nodes for read in node.reads()}),
        "graph.dead_with_empty_attribute": tuple(
            node.name for node in graph.nodes if "dead" in node.marks and () in node.attributes.values()
        ),
        "graph.first_nodes": tuple(
            dict.fromkeys(node.root.name for node in (*firsts, *computing[1:3], *computing[:1]))
        ),
        "graph.lowered": lowered,
    }


def _shape_facts(graph: Graph, nodes: list[Node], target: Target) -> dict[str, Any]:
    return {
        "graph.inputs": tuple(graph.inputs),
        "graph.outputs": tuple(graph.outputs),
        "graph.depth": search_depth(nodes, graph.outputs),
        "graph.unfed": tuple(it for it in graph.tensors() if not (it.producer or it.constant or it.is_input)),
        "graph.operators": tuple(target.operator(node.op_type).name for node in nodes),
        "graph.prefetches": sum(target.operator(node.op_type).record.memory.prefetched for node in nodes),
        "graph.constants": sum(tensor.constant for node in nodes for tensor in node.reads()),
    }
