# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: LogSoftmaxInt
let:
  # On venusa the kernel widens its input at the start of the workspace, and puts its results far behind that.
  scratch_bytes:
    value: 22 * x.size
    cases:
      - {platforms: [venus], value: "8 * x.shape[-1]"}
conditions:
  - id: kernel
    platforms: [arcs]
    stage: numerics
    writes_astray: true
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
    probes: {given: {workspace: 8192}}
  - id: placement
    platforms: [venusa]
    stage: run
    holds: y.shared
    shows: [y.memory]
    says: The output must lie in shared memory.
    advice: Raise --threshold4, or name the tensor in -m as share-mem.
    refusal: "10002"
    probes: {given: &room {workspace: 4096}, reject: {options: "-m subject.out:psram"}}
  - use: last-axis
    platforms: [venus, venusa]
    probes: {given: {x: "int8[2, 4, 16]", workspace: 4096}}
  - use: counted-axis
  - use: beyond-plan
    platforms: [venusa]
    when: x.dtype == 'int8'
    probes: {accept: *room, reject: {}}
  - use: overrun
    platforms: [venus, venusa]
    holds: >-
      x.dtype == 'int8' and 6 * x.size <= workspace_room
      and all(buffer[0] >= 22 * x.size or buffer[1] <= 18 * x.size for buffer in workspace_neighbours)
    shows: [x.dtype, x.size, workspace_room]
    cases:
      - {platforms: [venus], holds: x.dtype == 'int8' and scratch_bytes <= workspace_room}
  - use: softmax-range
  - use: stated-width
    platforms: [venus, venusa]
    probes: {given: {scale_o: 16, workspace: 4096}}
proofs:
  - {id: rows, claim: direct, platforms: [venus, venusa], probe: *room}
  - id: long
    claim: direct
    platforms: [venus, venusa]
    probe: {N: 1, F: 2048, workspace: 45056}
  - {id: most-rows, claim: direct, probe: {N: MANY, F: 4, workspace: 160000}}
  - id: most-heads
    claim: direct
    probe: {x: "int8[MANY, 1, 4]", workspace: 160000}
  - {id: longest-rows, claim: direct, probe: {N: 1, F: MANY, workspace: 45056}}
