"""The memory plan: parameters, activations, workspace and DMA buffers, as the packer would lay them out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from lnnkb.engine.alike import operator_facts
from lnnkb.engine.allocation import STRATEGIES, Request
from lnnkb.engine.facts import BUFFER_ALIGNMENT, NodeFacts
from lnnkb.engine.options import PSRAM, SHARE_MEM
from lnnkb.engine.places import short_name
from lnnkb.engine.report import Buffer, Finding, MemoryUse
from lnnkb.engine.rewrites.rows import ROW_PIECE
from lnnkb.engine.tables import Step, predict_contents, table_bytes
from lnnkb.engine.target import Target
from lnnkb.engine.workspace import hand_out_workspace
from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.records.arithmetic import align
from lnnkb.records.expression.evaluate import Unknown

_LARGEST_SHOWN = 5
_Requests = dict[str, list[Request]]


def plan_memory(graph: Graph, target: Target) -> MemoryUse:
    """Also tells each node of its workspace. Raises Unknown when a size cannot be told."""
    requests, parameters, workspace, users, loaders = _request_all(graph, target)
    steps = len(graph.nodes)

    # The strategy that needs least shared memory is used for PSRAM too.
    plans = [(strategy(requests[SHARE_MEM], steps), strategy) for strategy in STRATEGIES]
    shared, strategy = min(plans, key=lambda plan: sum(block.bytes for block in plan[0]))
    if strategy is not STRATEGIES[-1]:
        strategy(requests[SHARE_MEM], steps)  # so that the requests name this plan's blocks
    hand_out_workspace(graph.nodes, workspace, users, requests[SHARE_MEM], shared)
    shared, psram = shared + parameters[SHARE_MEM], strategy(requests[PSRAM], steps) + parameters[PSRAM]
    shared_bytes, psram_bytes = (sum(block.bytes for block in blocks) for blocks in (shared, psram))
    platform = target.platform
    capacity = min(platform.share_mem_bytes, target.options.ramsize or platform.share_mem_bytes)
    tight = psram if shared_bytes <= capacity and psram_bytes > platform.psram_bytes else shared
    parts, largest = (_parts(shared), _parts(psram)), (_largest(tight), _largest(psram))
    use = MemoryUse(shared_bytes, psram_bytes, capacity, platform.psram_bytes, *parts, *largest)
    if tables := target.release.tables:
        contents = predict_contents(graph, _operators(graph, target, users, loaders), requests, tables)
        use.table_bytes, use.simulator_table_bytes = (
            table_bytes(contents, sizes) for sizes in (tables.chip, tables.simulator)
        )
    return use


def _operators(graph: Graph, target: Target, users: Collection[int], loaders: Collection[int]) -> Iterator[Step]:
    for step, node in enumerate(graph.nodes):
        yield Step(target.operator(node.op_type).name, step in users, step in loaders)


def request_memory(graph: Graph, target: Target) -> Mapping[str, Sequence[Request]]:
    """Every buffer and stored constant of the plan, by memory, before blocks are shared."""
    requests, parameters, *_ = _request_all(graph, target)
    return {memory: requests[memory] + parameters[memory] for memory in (*requests, *parameters)}


def _request_all(graph: Graph, target: Target) -> tuple[_Requests, _Requests, Request | None, dict[int, int], set[int]]:
    facts = [operator_facts(node, target) for node in graph.nodes]
    requests: _Requests = defaultdict(list)
    if facts:
        _request_activations(graph, facts, requests)
    workspace, users = _request_workspace(facts, requests)
    parameters, loaders = _request_parameters(facts, requests, bool(target.options.dma_prefetch))
    return requests, parameters, workspace, users, loaders


def _parts(blocks: list[Request]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for block in blocks:
        totals[block.kind] += block.bytes
    return dict(totals.most_common())


def _largest(blocks: list[Request]) -> list[Buffer]:
    largest = sorted(blocks, key=lambda block: -block.bytes)[:_LARGEST_SHOWN]
    return [Buffer(block.name, block.kind, block.bytes, block.node) for block in largest]


def _aligned(size: float) -> int:
    if not isinstance(size, int | float) or size < 0:
        raise Unknown("a size that is not negative")
    return align(int(size), BUFFER_ALIGNMENT)


def _request_activations(graph: Graph, facts: list[NodeFacts], requests: _Requests) -> None:
    step: dict[Node | None, int] = {node: index for index, node in enumerate(graph.nodes)}
    tensors = [tensor for tensor in graph.tensors() if not tensor.constant]
    made: dict[Tensor, Request] = {}
    owner: dict[Tensor, Tensor] = {}
    for tensor in tensors:
        first, producer = step.get(tensor.producer, 0), tensor.producer
        readers = [step[reader] for reader in tensor.consumers]
        last = len(facts) - 1 if tensor.kept_to_end and producer else max(readers, default=first)
        size = _aligned(facts[first].member(tensor, "bytes"))
        made[tensor] = Request(tensor.name, "activations", size, first, last, producer.root.name if producer else None)
        source = producer.inputs[0] if producer and facts[first].operator.record.memory.aliases_input else None
        if source in made and source and source.memory == tensor.memory:
            owner[tensor] = owner.get(source, source)
            made[tensor].is_alias = True
            made[owner[tensor]].last = max(made[owner[tensor]].last, last)
    for tensor, source in owner.items():
        made[tensor].first, made[tensor].last = made[source].first, made[source].last
    # Between equal sizes the packer goes by order of creation, and the pieces of a split come last.
    for tensor in sorted(tensors, key=lambda it: it.producer is not None and _is_late(it.producer)):
        requests[str(tensor.memory)].append(made[tensor])


def _is_late(node: Node) -> bool:
    of_rows = ROW_PIECE in node.marks or (node.origin is not None and ROW_PIECE in node.origin.marks)
    return of_rows or {"piece", "split-outputs"} <= node.marks


def _request_workspace(facts: list[NodeFacts], requests: _Requests) -> tuple[Request | None, dict[int, int]]:
    """One buffer per memory, as large as the largest need, alive from the first node that needs any to the last.

    Gives the first buffer and the need of each step: the packer hands it to all of them, whatever they asked for.
    """
    needs = [
        (step, size, node)
        for step, node in enumerate(facts)
        if (size := _aligned(node.formula(node.operator.record.memory.workspace, 0)))
    ]
    largest: dict[str, Request] = {}
    for _, size, node in needs:
        memory = node.formula(node.operator.record.memory.workspace_in, SHARE_MEM)
        if memory not in largest or size > largest[memory].bytes:
            largest[memory] = Request("workspace", "workspace", size, needs[0][0], needs[-1][0], node.node.root.name)
    for memory, request in largest.items():
        requests[memory].append(request)
    return next(iter(largest.values()), None), {step: size for step, size, _ in needs}


def _request_parameters(facts: list[NodeFacts], requests: _Requests, prefetch: bool) -> tuple[_Requests, set[int]]:
    """Adds the two DMA buffers. Gives each memory's stored constants, and the steps that take the buffers in turn."""
    stored: dict[Tensor, Request] = {}
    loads: list[Request] = []
    loaders = [0]
    for step, node in enumerate(facts):
        memory, name = node.operator.record.memory, node.node.root.name
        arranged = {node.get(key): storage for key, storage in memory.storage.items()}
        load = 0
        for tensor in node.node.reads():
            if tensor.constant:
                size = kept = node.member(tensor, "bytes")
                if storage := arranged.get(tensor):
                    size = _aligned(node.formula(storage.bytes, size))
                    kept = _aligned(node.formula(storage.stored_bytes, size))
                stored[tensor] = Request(tensor.name, "parameters", kept, 0, len(facts) - 1, name)
                load += size if tensor.memory != SHARE_MEM else 0
        if load and memory.prefetched and prefetch:
            loads.append(Request(f"DMA buffer {len(loads) % 2 + 1}", "dma", load, 0, len(facts) - 1, name))
            loaders.append(step)
    # A layer's parameters arrive while the prefetched layer before it computes.
    spans = list(pairwise(loaders))
    for turn in range(min(2, len(loads))):
        buffer = max(loads[turn::2], key=lambda load: load.bytes)
        buffer.filled = spans[turn::2]
        requests[SHARE_MEM].append(buffer)
    parameters: _Requests = defaultdict(list)
    for tensor, request in stored.items():
        parameters[str(tensor.memory)].append(request)
    return parameters, set(loaders[1:])


def explain_overflow(finding: Finding, parts: Mapping[str, int], largest: Sequence[Buffer]) -> None:
    """Add which part of a memory presses most, and that memory's largest blocks with their nodes."""
    blocks = [block for block in largest if block.kind in parts][:3]
    shares = ", ".join(f"{kind} {size}" for kind, size in parts.items())
    listed = ", ".join(
        f"{block.name} {block.bytes}" + (f" (at {short_name(block.node)})" if block.node else "") for block in blocks
    )
    finding.message += f" The pressure is from {max(parts, key=parts.__getitem__)} ({shares})."
    finding.message += f" Largest: {listed}." if blocks else ""
    finding.affects = list(dict.fromkeys(block.node for block in largest if block.node and block.kind in parts))[:3]
