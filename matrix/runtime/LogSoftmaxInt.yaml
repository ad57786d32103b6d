# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: LogSoftmaxInt
conditions:
  - id: kernel
    platforms: [arcs]
    stage: numerics
    holds: "False"
    says: The kernel is wrong for every input.
    effect: It passes its scratch buffers in the wrong order, and takes the logarithm of the input.
    advice: Take the softmax on the chip and its logarithm on the host; the order of the classes is the same.
    alternative: SoftmaxInt/direct
    probes: {reject: {}, only: reject, because: No graph gives the right values.}
  - id: dtype
    platforms: [arcs]
    stage: run
    tensor: x
    dtype: [int8]
    advice: Use 8-bit activations.
    refusal: SIGABRT
  - id: placement
    platforms: [venusa]
    stage: run
    holds: y.shared
    shows: [y.memory]
    says: The output must lie in shared memory.
    advice: Raise --threshold4, or name the tensor in -m as share-mem.
    refusal: "10002"
    probes: {reject: {options: "-m subject.out:psram"}}
  - use: last-axis
    platforms: [venus, venusa]
  - use: counted-axis
  - use: overrun
    platforms: [venus, venusa]
    holds: >-
      x.dtype == 'int8' and 6 * x.size <= workspace_room
      and all(buffer[0] >= 22 * x.size or buffer[1] <= 18 * x.size for buffer in workspace_neighbours)
    shows: [x.dtype, x.size, workspace_room]
    cases:
      - {platforms: [venus], holds: "x.dtype == 'int8' and 8 * x.shape[-1] <= workspace_room"}
  - use: softmax-range
  - use: stated-width
    platforms: [venus, venusa]
    probes: {given: {scale_o: 16}}
proofs:
  - {id: rows, claim: direct, platforms: [venus, venusa]}
  - {id: long, claim: direct, platforms: [venus, venusa], probe: {N: 1, F: 2048}}
  - {id: runs, claim: direct, platforms: [arcs], reaches: ran}
