# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: Graph
conditions:
  - id: no-input
    stage: numerics
    violation: unknown
    holds: len(graph.inputs) > 0
    shows: []
    says: The graph must have an input; this one computes the same output whatever it is given.
    advice: >-
      Linger loses the input behind F.conv2d and other functions with weights. Use the nn module, and export again.
  # The simulator leaves parameters where the package was loaded; the runtime's own tables take at least 8 KiB.
  - id: psram-for-runtime
    stage: run
    holds: graph.psram_buffer_bytes + 8192 <= target.psram_bytes
    shows: [graph.psram_buffer_bytes]
    says: Tensors in PSRAM must leave 8192 bytes for the runtime's own tables, which the packer does not count.
    effect: The runtime stops with "psram size is too much".
    advice: Use a smaller input.
    refusal: psram size is too much
    probes:
      given: {op: Expand, x: "int8[1, 1, 1024]"}
      accept: {shape: "int64 = [1, 8180, 1024]"}
      reject: {shape: "int64 = [1, 8185, 1024]"}
  - id: psram-margin
    when: graph.psram_buffer_bytes + 8192 <= target.psram_bytes
    stage: run
    violation: unknown
    holds: graph.psram_bytes + 10240 + 1024 * len(graph.operators) <= target.psram_bytes
    shows: [graph.psram_bytes]
    says: The plan comes so near the end of PSRAM that the runtime's own tables, which grow with the graph, may not fit.
    advice: Leave 10 KiB, and 1 KiB a node.
  - id: prefetch-list
    when: options.dma_prefetch
    where: with DMA prefetch
    stage: run
    violation: unknown
    holds: graph.prefetches <= 320
    says: The runtime's list of transfers holds 320 layers, and it writes any further ones past its end.
    advice: Pass --dma_prefetch False.
  - id: flash
    stage: run
    violation: unknown
    holds: "'flash' not in options.placements"
    shows: [options.placements]
    says: The simulator has no flash, so placing tensors there was not measured.
