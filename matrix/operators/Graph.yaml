# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Graph
summary: Conditions on a graph as a whole.
inputs: []
conditions:
  - id: platform
    holds: graph.platform == target.name
    shows: [graph.platform]
    says: The graph must have been exported for this platform; one that names none is taken for venus.
    effect: tpacker's -p only confirms the platform, it does not choose it.
    advice: Set the platform in Linger's configuration and export again.
    refusal: Platform mismatch
    probes:
      given: {op: LinearInt}
      reject: {built_for: venusa}
      platforms: [venus, arcs]
      because: The probe needs a graph for another platform.
  - id: one-platform
    holds: len(graph.stated_platforms) <= 1
    says: Every node must name the same platform.
    advice: Export the whole model under one Linger configuration.
    refusal: ^AssertionError in load_model.py
    probes: {given: {op: Relu}, reject: {platform: other}}
  - id: open-dimension
    when: not graph.lowered
    holds: len(graph.open_dims) == 0
    affects: graph.first_nodes
    says: Every input dimension must have a value.
    advice: >-
      Pass -c NAME=MIN:MAX:FACTOR for each dimension, such as -c t=8:64:8, to lnnkb and to tpacker.
      Or export at a fixed size. --input-shape NAME=1,3,32,32 judges one size.
    refusal: Failed to evaluate expression
    probes: {given: {op: Relu, H: t}, accept: {options: "-c t=8:64:8"}, reject: {}}
  - id: dynamic-factor
    holds: all(low % factor == 0 and high % factor == 0 for low, high, factor in options.dynamic_ranges)
    says: The bounds of each -c range must be multiples of its factor.
    advice: Round the minimum and the maximum to the factor.
    refusal: in Graph.py:_apply_dynamic_axes
    probes:
      given: {op: Relu, H: t}
      accept: {options: "-c t=8:64:8"}
      reject: {options: "-c t=8:60:8"}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
  - id: unused-input
    graph: rewritten
    holds: all(tensor.uses > 0 for tensor in graph.inputs)
    shows: ["[tensor for tensor in graph.inputs if tensor.uses == 0]"]
    says: Every graph input must lead to an output.
    advice: Drop the unused argument from forward(), or name the used inputs with --inputs.
    refusal: in remove_quant_dequant.py:remove_dquant
    probes: {given: {op: iqAdd, before: [Relu]}, reject: {options: --outputs Relu_1.out}}
    cases:
      - since: "3.1.0"
        probes: {only: neither, because: A probe can leave an input unused only by a cut.}
      - {since: "3.1.0", when: options.cuts, lifted: true}
  - id: cut-inputs
    graph: rewritten
    holds: len(graph.unfed) == 0
    says: The tensors of --inputs must be all that the rest of the graph needs.
    advice: Add these tensors to --inputs, or cut where no branch passes by.
    refusal: Entry .* not found
    probes:
      given: {op: iqAdd, before: [Relu], after: [Reshape]}
      accept: {options: "--inputs Relu_1.out,input1"}
      reject: {options: --inputs Relu_1.out}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
  - id: needs-constant
    graph: rewritten
    holds: graph.constants > 0
    says: The graph must keep at least one constant.
    advice: Add a layer with weights, or a Reshape to the same shape.
    refusal: in serialize.py:serialize_model
    probes: {given: {op: Relu}, reject: {anchor: false}}
  - id: stored-parameters
    platforms: [venusa]
    thinker: <3.0.10
    when: "'Conv1dInt' in graph.operators and 'flash' not in options.placements"
    graph: rewritten
    holds: graph.share_mem_bytes + graph.psram_bytes > graph.share_mem_buffer_bytes + graph.psram_buffer_bytes
    shows: []
    says: Some parameter must reach the package, and the weights of a depthwise Conv1d never do.
    advice: Use a depthwise Conv2d with a kernel of one row; the weights carry over.
    refusal: in serialize.py:serialize_model
    probes: {given: {op: Conv1dInt, group: 8}, reject: {bias: null}}
  - id: share-mem
    platforms: [venus, arcs, venusa]
    graph: rewritten
    holds: graph.share_mem_bytes <= min(target.share_mem_bytes, options.ramsize)
    shows: [graph.share_mem_bytes, "min(target.share_mem_bytes, options.ramsize)"]
    says: The plan must fit the {target.share_mem_bytes} bytes of shared memory, or -r if that is smaller.
    advice: >-
      `lnnkb fix` searches for thresholds with which the plan fits.
      If there are none, shrink the input or the channels of the largest layers.
    refusal: SHARE-MEM to be allocated
    probes:
      given: {op: Relu, N: 1, C: 1, H: 2}
      accept: {W: =target.share_mem_bytes // 4}
      reject: {W: =target.share_mem_bytes // 4 + 1}
  - id: some-share-mem
    platforms: [venus, arcs, venusa]
    graph: rewritten
    holds: graph.share_mem_buffer_bytes > 0
    says: Something other than parameters must be placed in shared memory.
    advice: Raise --threshold4.
    refusal: ^KeyError in memory.py
    probes: {given: {op: Reshape}, reject: {options: --threshold4 1}}
  - id: psram
    platforms: [venus, arcs, venusa]
    graph: rewritten
    holds: graph.psram_bytes <= target.psram_bytes
    says: Parameters and large tensors must fit the {target.psram_bytes} bytes of PSRAM; --psramsize has no effect.
    advice: Use fewer parameters, or a smaller input.
    refusal: PSRAM to be allocated
    probes:
      given: {op: Relu, N: 1, C: 1, H: 2}
      accept: {W: =(target.psram_bytes - 32) // 48 * 8}
      reject: {W: =(target.psram_bytes - 32) // 48 * 8 + 1}
    cases:
      - since: "3.1.0"
        holds: graph.psram_bytes <= min(target.psram_bytes, options.psramsize)
        says: >-
          Parameters and large tensors must fit the {target.psram_bytes} bytes of PSRAM, or --psramsize if that is
          smaller.
  - id: unread-streaming
    since: "3.0.11"
    violation: unknown
    holds: options.isstream is None
    says: The conversion for streaming was rewritten, and is not recorded for this release.
  - id: node-order
    holds: len(graph.misplaced) == 0
    affects: graph.misplaced
    says: Each node must stand in the file behind those whose results it reads.
    effect: The packer stops with a KeyError that names a tensor.
    advice: Sort the nodes, as `lnnkb fix` does. A script that appends nodes to a graph leaves them so.
    refusal: ^KeyError in load_model.py
    probes: {given: {op: Relu}, reject: {damage: nodes-reversed}}
  - id: depth
    holds: graph.depth < 1000
    shows: [graph.depth]
    says: Fewer than 1000 nodes may follow one another.
    effect: The packer sorts them by recursion, and reaches Python's limit.
    advice: Export the model in several parts, or use fewer layers.
    refusal: ^RecursionError
    probes:
      given: {op: Relu, H: 2, W: 2}
      reject: {after: [{op: Relu, times: 1000}]}
      platforms: [arcs]
      because: The probe is slow, and the sorting is the same for every platform.
  - id: depth-margin
    graph: rewritten
    violation: unknown
    holds: graph.depth <= 950
    shows: [graph.depth]
    says: With more than 950 nodes in a row, it depends on the packer's Python whether its recursion reaches the limit.
    advice: Try the packer, with `lnnkb gate`.
  - id: weight-data
    holds: len(graph.dataless) == 0
    shows: [graph.dataless]
    says: Every stored tensor must hold one value for each element, even an unused one.
    advice: Check the file that still has its weights, or export again.
    refusal: in load_model.py:_parse_array
    probes:
      given: {op: Conv2dInt}
      reject: {damage: data-dropped}
      platforms: [venus, arcs, venusa]
      because: The probe needs a layer with weights.
  - id: dimension-name
    holds: >-
      all(is_identifier(name) and name not in ['floor', 'Max', 'Min'] and utf8_bytes(name) <= 32
      for name in graph.varying_dims)
    shows: [graph.varying_dims]
    says: >-
      The name of a dynamic dimension must be a Python identifier of at most 32 bytes, and none of floor, Max and Min.
    effect: The packer evaluates sizes as Python.
    advice: Rename it in the dynamic_axes of the export, such as to seq_len.
    refusal: Failed to evaluate expression|exceeds size limit
    probes:
      given: {op: Relu}
      accept: {H: a_name_of_exactly_thirty_2_bytes, options: "-c a_name_of_exactly_thirty_2_bytes=8:16:8"}
      reject:
        - {H: lambda, options: "-c lambda=8:16:8"}
        - {H: floor, options: "-c floor=8:16:8"}
        - {H: a_name_of_exactly_thirty_3_bytes_, options: "-c a_name_of_exactly_thirty_3_bytes_=8:16:8"}
  - id: fixed-dimension-name
    when: not graph.lowered
    violation: unknown
    holds: all(is_identifier(name) or name in graph.varying_dims for name in graph.dim_names)
    shows: [graph.dim_names]
    says: >-
      A dimension's name should be a Python identifier even at a fixed size.
      The packer runs names as Python code, so other names were not measured.
    advice: Rename it in the dynamic_axes of the export, or export without them.
  - id: tensor-name
    holds: all(name != ' ' and not starts_with(name, 'Scale') for name in graph.read_names)
    shows: ["[name for name in graph.read_names if name == ' ' or starts_with(name, 'Scale')]"]
    says: No tensor's name may be blank, or begin with "Scale", which the packer looks up as "scale".
    advice: Rename the module or parameter, such as from self.Scale to self.scale; no retraining is needed.
    refusal: in load_model.py:_convert_from_onnx_model
    probes: {given: {op: Relu}, reject: [{damage: named-scale}, {damage: named-blank}]}
  - id: dead-node
    holds: len(graph.dead_with_empty_attribute) == 0
    shows: [graph.dead_with_empty_attribute]
    says: No attribute may be an empty list, even on a node that no output needs.
    advice: Remove the unused node.
    refusal: Cannot parse attribute
    probes: {given: {op: Relu}, reject: {damage: dead-node}}
  - id: computed-outputs
    when: len(graph.inputs) > 0
    graph: rewritten
    holds: all(tensor.producer is not None or tensor.constant and tensor.uses > 0 for tensor in graph.outputs)
    shows: ["[tensor for tensor in graph.outputs if tensor.producer is None]"]
    says: Every output must be computed by a node; an input cannot, nor a constant that no node reads.
    advice: Do not return it from forward(), or name the other outputs with --outputs.
    refusal: ^AttributeError in (memory|venus)\.py|in Graph.py:recurse_sort_nodes
    probes:
      given: {op: Relu}
      reject: [{damage: input-returned}, {damage: constant-returned}]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/load_model.py}
  - {thinker: "3.0.4", file: tools/tpacker/load_device.py}
  - {thinker: "3.0.4", file: tools/tpacker/resource_packer/serialize.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/memory.py}
  - {thinker: "3.0.11", file: tools/tpacker/load_model.py}
  - {thinker: "3.0.12", file: tools/tpacker/graph_analysis/combine.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_model.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_device.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/memory.py}
  - {thinker: "3.1.0", file: tools/tpacker/resource_packer/_type/_tMemory.py}
