# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Graph
conditions:
  - id: no-input
    stage: numerics
    outlasts_a_run: true
    holds: len(graph.inputs) > 0
    shows: []
    says: The graph must have an input; this one computes the same output whatever it is given.
    advice: >-
      Linger loses the input behind a layer with weights that it leaves in float: one named in disable_submodel, or a
      function such as F.conv2d. Quantize that layer as an nn module, or compute it ahead of the model; export again.
    probes:
      only: neither
      because: The simulator computes what the file says; the fault is that the file lacks a part.
    sources: &taken-as-it-is
      - {thinker: "3.0.4", file: tools/tpacker/load_model.py}
      - {thinker: "3.0.5", file: tools/tpacker/load_model.py}
      - {thinker: "3.0.6", file: tools/tpacker/load_model.py}
      - {thinker: "3.0.7", file: tools/tpacker/load_model.py}
      - {thinker: "3.0.8", file: tools/tpacker/load_model.py}
      - {thinker: "3.0.9", file: tools/tpacker/load_model.py}
      - {thinker: "3.0.10", file: tools/tpacker/load_model.py}
  - id: uncalibrated
    when: not graph.lowered
    stage: numerics
    outlasts_a_run: true
    holds: len(graph.uncalibrated) == 0
    shows: []
    affects: graph.uncalibrated
    says: The model must have seen data before its export, but layers still have Linger's first scale of 1.
    effect: Their weights are rounded to whole numbers, which mostly makes them zero.
    advice: >-
      Export with `lnnkb.torch.quantize`.
      By hand, run real data through the model in training mode first; `linger.calibration()` alone sets no scale.
    probes:
      only: neither
      because: The simulator computes what the file says; the fault is that the file no longer says what was trained.
    sources: *taken-as-it-is
  - id: function-lost
    stage: numerics
    outlasts_a_run: true
    holds: graph.loss == ''
    shows: [graph.loss]
    says: The export must compute the float model's function, and `lnnkb.torch.quantize` measured that it does not.
    advice: Print the result of `quantize`, which names the layers that lose most and the next step for each.
    probes:
      only: neither
      because: The simulator computes what the file says; the fault is that the file no longer says what was trained.
    sources: *taken-as-it-is
  # The simulator leaves parameters where the package was loaded, as the SDK's samples do.
  - id: psram-for-runtime
    stage: run
    holds: graph.psram_buffer_bytes + graph.table_bytes <= target.psram_bytes
    shows: [graph.psram_buffer_bytes, graph.table_bytes]
    says: Tensors in PSRAM must leave room for the runtime's own tables, which the packer does not count.
    effect: The runtime stops with "psram size is too much".
    advice: Use a smaller input.
    refusal: psram size is too much
    probes:
      given: {op: Expand, x: "int8[1, 1, 1024]"}
      accept: {shape: "int64 = [1, 8180, 1024]"}
      reject: {shape: "int64 = [1, 8189, 1024]"}
  - id: psram-margin
    when: graph.psram_buffer_bytes + graph.table_bytes <= target.psram_bytes
    stage: run
    violation: unknown
    holds: graph.psram_bytes + graph.table_bytes <= target.psram_bytes
    shows: [graph.psram_bytes, graph.table_bytes]
    says: With the runtime's own tables, the plan fits PSRAM only if the firmware leaves the package in flash.
    advice: Use fewer parameters, or a smaller input.
  - id: prefetch-list
    when: options.dma_prefetch
    where: with DMA prefetch
    stage: run
    violation: unknown
    holds: graph.prefetches <= 320
    says: The runtime's list of transfers holds 320 layers, and it writes any further ones past its end.
    advice: Pass --dma_prefetch False.
  # The operators named here have a closer rule of their own, `overrun`.
  - id: other-workspace
    stage: run
    violation: unknown
    holds: >-
      all(name in ['AvgPool2dInt', 'ConvTranspose2dInt', 'GluInt', 'LSTMInt', 'LayerNormInt', 'LinearInt',
      'LogSoftmaxInt', 'MaxPool', 'SoftmaxInt', 'iqAdd', 'iqMul', 'iqSigmoid'] for name in graph.cramped)
    shows: [graph.cramped]
    says: The first workspace must be large enough for every node, if others lie in another memory.
    effect: The packer hands the first one to all of them, so a later kernel writes past its end.
    advice: Raise --threshold4, or name the first pool's, pad's or product's input in -m as share-mem.
  - id: cut-dynamic-size
    when: options.cuts
    stage: run
    violation: unknown
    holds: >-
      all(all(not is_dynamic(size) or size in options.dynamic_maxima for size in tensor.shape)
      for tensor in graph.inputs)
    shows: []
    says: Each dynamic size of a tensor in --inputs should be one of -c, and not one that is computed from it.
    effect: The package names the axis as if the two were equal, so the runtime may expect an input of another size.
    advice: Export the later part as a model of its own.
  - id: flash
    stage: run
    violation: unknown
    holds: "'flash' not in options.placements"
    shows: [options.placements]
    says: The simulator has no flash, so placing tensors there was not measured.
  - id: state-shape
    stage: numerics
    graph: state
    holds: state_in.shape == state_out.shape
    shows: [state_in.name, state_in.shape, state_out.shape]
    says: A state must leave in the shape in which it enters.
    advice: Return exactly the frames that the next call takes. Check that --state pairs the right two.
    refusal: enters as
    probes:
      given: &history
        op: iqCat
        parts: ["int8[1, 8, 2, 4]", "int8[1, 8, 4, 4]"]
        axis: 2
        after: [{op: Slice, starts: "int64 = [4]", axes: "int64 = [2]", as: kept}]
        carries: {input: kept}
      reject: {after: [{op: Slice, starts: "int64 = [3]", axes: "int64 = [2]", as: kept}]}
  - id: state-type
    stage: numerics
    graph: state
    holds: state_in.dtype == state_out.dtype
    shows: [state_in.name, state_in.dtype, state_out.dtype]
    says: A state must leave the package in the type in which it enters.
    advice: Let a quantized layer both read and write the state, with the same number of bits.
    refusal: enters as
    probes:
      given: &running-sum
        op: iqAdd
        b: int8[1, 8, 4, 4] @ 32
        scale_o: 32
        as: kept
        carries: {input1: kept}
      reject: {after: [{op: Requant, o_bits: 32, scale_o: 32, as: kept}]}
  - id: state-scale
    when: not graph.lowered and state_in.dtype == state_out.dtype and state_in.dtype != 'float32'
    stage: numerics
    graph: state
    holds: state_in.scale == state_out.scale
    shows: [state_in.name, state_in.scale, state_out.scale]
    says: A state must leave at the scale at which it enters.
    effect: The next call misreads it by the ratio of the two.
    advice: >-
      Export with `lnnkb.torch.quantize` and its `states`, which gives both ends one scale.
      By hand, train with the state fed back, so that both ends see the same values.
    refusal: call 2 of
    probes: {given: *running-sum, reject: {b: "int8[1, 8, 4, 4] @ 64"}}
