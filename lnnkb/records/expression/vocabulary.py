"""Every name that an expression may use beside its operator's own, with its type and meaning."""

from typing import Literal

Type = Literal["number", "text", "bool", "list", "tensor", "any"]

TENSOR_FACTS: dict[str, tuple[Type, str]] = {
    "name": ("text", "Its name in the file."),
    "dtype": ("text", "Element type, such as 'int8'."),
    "rank": ("number", "Number of dimensions."),
    "shape": ("list", "The shape that the packer works with; dynamic dimensions at their maximum."),
    "true_shape": ("list", "The shape that the producer's definition gives."),
    "size": ("number", "Number of elements."),
    "item_bytes": ("number", "Bytes per element."),
    "bytes": ("number", "Its size in the memory plan."),
    "scale": ("number", "Integer steps per real unit, or None where no node has set one."),
    "layout": ("text", "'NCHW', or 'NCWH' once height and width are swapped."),
    "dynamic": ("bool", "Whether a dimension varies at run time."),
    "constant": ("bool", "Stored in the model, or folded."),
    "values": ("list", "A constant's flat values."),
    "memory": ("text", "'share-mem', 'psram' or 'flash'; on the rewritten graph only."),
    "shared": ("bool", "Whether it lies in shared memory; on the rewritten graph only."),
    "room": ("number", "Bytes from its start to the next buffer in use at this node; 0 outside shared memory."),
    "is_input": ("bool", "Whether it is a graph input."),
    "is_output": ("bool", "Whether it is a graph output."),
    "producer": ("text", "The operator that computes it, or None."),
    "consumers": ("list", "The operators that read it, once per use."),
    "readers": ("list", "The names of the nodes that read it."),
    "uses": ("number", "How many node inputs read it."),
}

NODE_FACTS: dict[str, tuple[Type, str]] = {
    "op_type": ("text", "The operator type as the file spells it."),
    "inputs": ("list", "All input tensors; None for an omitted one."),
    "outputs": ("list", "All output tensors."),
    "recorded_inputs": ("number", "How many inputs the operator's record describes."),
    "marks": ("list", "What the packer's rewrites did to the node."),
    "all_constant": ("bool", "Whether every input is a constant."),
    "workspace_bytes": ("number", "Size of the workspace that all nodes share; 0 if this one asks for none."),
    "workspace_neighbours": ("list", "[start, end, name] of each buffer in use behind it, counted from its start."),
    "workspace_room": ("number", "Bytes from the workspace's start to the next buffer in use, or the memory's end."),
    "target.name": ("text", "The platform being judged."),
    "target.family": ("text", "The platform that it is `like`, else its own name."),
    "target.spelling": ("text", "How a `platform` attribute must spell it."),
    "target.share_mem_bytes": ("number", "Its shared memory."),
    "target.psram_bytes": ("number", "Its PSRAM."),
    **{f"options.threshold{n}": ("number", f"--threshold{n}") for n in (1, 2, 3, 4)},
    "options.dma_prefetch": ("bool", "--dma_prefetch"),
    "options.ramsize": ("number", "-r"),
    "options.psramsize": ("number", "--psramsize"),
    "options.isstream": ("text", "--isstream, or None."),
    "options.strategy": ("text", "-s, or None."),
    "options.placements": ("list", "The memories named by -m."),
    "options.dynamic_ranges": ("list", "Each [minimum, maximum, factor] of -c."),
    "options.cuts": ("bool", "Whether --inputs or --outputs is given."),
}

GRAPH_FACTS: dict[str, tuple[Type, str]] = {
    "graph.inputs": ("list", "Input tensors."),
    "graph.outputs": ("list", "Output tensors."),
    "graph.unfed": ("list", "Tensors that nodes read, but that are neither computed, stored nor inputs."),
    "graph.operators": ("list", "The operator of each node."),
    "graph.constants": ("number", "How many constants nodes read."),
    "graph.prefetches": ("number", "How many nodes have constants that pass through a DMA buffer."),
    "graph.stated_platforms": ("list", "The distinct values of nodes' `platform` attributes."),
    "graph.platform": ("text", "The platform that the packer takes the graph for."),
    "graph.open_dims": ("list", "Input dimensions that have no value."),
    "graph.first_nodes": ("list", "The names of the first nodes that compute."),
    "graph.lowered": ("bool", "Whether the graph was predicted from a float model."),
    "graph.share_mem_bytes": ("number", "Planned shared memory."),
    "graph.psram_bytes": ("number", "Planned PSRAM."),
    "graph.share_mem_buffer_bytes": ("number", "Planned shared memory, less the parameters."),
    "graph.psram_buffer_bytes": ("number", "Planned PSRAM, less the parameters."),
}
