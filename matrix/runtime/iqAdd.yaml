# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: iqAdd
let:
  rescales: scale_x != scale_o or scale_y != scale_o
  adds_real_scalar: b.dtype == 'float32' and b.rank == 0
conditions:
  - id: same-place
    platforms: [arcs, venusa]
    when: not rescales and y.shared
    where: at equal scales
    stage: run
    holds: x.shared == b.shared
    shows: [x.memory, b.memory]
    says: Both inputs must lie in shared memory, or neither. A constant lies in PSRAM by default.
    effect: The packer gives the kernel no workspace, and its copy loop never ends.
    advice: Pack with -m params:share-mem.
    refusal: timeout
    probes:
      given: {b: "const int8[N, C, H, W]"}
      accept: {options: "-m params:share-mem"}
      reject: {}
  - &same-shape
    id: same-shape
    platforms: [venusa]
    stage: run
    holds: x.shape == b.shape
    says: Both inputs must have the same shape; the kernel does not broadcast.
    advice: Expand the smaller operand first, with expand_as; no retraining is needed.
    refusal: ":40002"
    probes:
      accept: {before: [{op: Expand, shape: "int64 = [1, 8, 4, 4]"}], x: "int8[1, 8, 4, 4]", b: "@last"}
      reject: {b: "int8[N, C, 1, W]"}
  - <<: *same-shape
    platforms: [venus]
    when: not adds_real_scalar
  - <<: *same-shape
    platforms: [arcs]
    stage: numerics
    holds: x.size == b.size
    shows: [x.shape, b.shape]
    effect: It adds the two as flat arrays, and reads past the smaller one.
    refusal: ""
  - id: real-scalar
    platforms: [venus]
    stage: run
    violation: unknown
    holds: not adds_real_scalar
    shows: [b.dtype]
    says: The second input must be quantized.
    effect: A float scalar takes a path of its own, which truncates it to 8 bits.
    advice: Store the addend as a tensor of the input's shape, with register_buffer.
  - &dtype
    id: dtype
    platforms: [venus]
    stage: run
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ":40002"
    probes: {reject: {x: "int16[N, C, H, W]", b: "int16[N, C, H, W]"}}
  - <<: *dtype
    platforms: [arcs]
    dtype: [int8, int32]
  - &same-dtype
    id: same-dtype
    platforms: [venus, venusa]
    stage: run
    holds: x.dtype == b.dtype or (adds_real_scalar and target.family == 'venus')
    shows: [x.dtype, b.dtype]
    says: Both inputs must have the same dtype.
    advice: Give both branches the same activation bits, and store a scalar as a tensor of the input's shape.
    refusal: ":40002"
    probes: {reject: {b: "int16[N, C, H, W]"}}
  - <<: *same-dtype
    platforms: [arcs]
    stage: numerics
    refusal: ""
  - &output-scale
    id: output-scale
    platforms: [venus]
    stage: run
    holds: scale_o <= scale_x and scale_o <= scale_y
    says: Attribute scale_o must not exceed either input's scale.
    advice: Train the model for at least one step in Linger, which then limits the scale of a sum to its inputs'.
    refusal: ":30002"
    probes: {reject: {scale_o: 64}}
  - <<: *output-scale
    platforms: [arcs, venusa]
    stage: numerics
    effect: The kernel shifts by a negative amount.
    refusal: ""
  - id: second-shift
    platforms: [arcs, venusa]
    when: scale_x == scale_o and scale_y != scale_o and x.shared
    where: when only the second input changes scale
    stage: numerics
    holds: x.dtype == 'int8' and y.shared
    shows: [x.dtype, y.memory]
    says: The data must be int8 and the output must lie in shared memory.
    effect: The kernel leaves the second input unscaled.
    advice: Swap the operands, b + a for a + b; no retraining is needed.
    probes:
      given: {options: "-m subject.out:psram", scale_o: 32}
      accept: {x: "int8[N, C, H, W] @ 64"}
      reject: {b: "int8[N, C, H, W] @ 64"}
  - id: staged-size
    platforms: [venusa]
    when: staged_inputs == 2 and y.shared and (rescales or x.shared != b.shared)
    where: when both inputs change scale or come from PSRAM
    stage: numerics
    holds: x.size * x.item_bytes <= workspace_bytes
    shows: [x.size, workspace_bytes]
    says: The tensor must fit the workspace, of which the packer reserves at most 65536 bytes for it.
    effect: The kernel writes every piece to the start of the output.
    advice: Put the output in PSRAM with --threshold4 65536, or with -m.
    probes:
      given: {C: 1, H: 1, W: 65537, scale_o: 16}
      accept: {options: --threshold4 65536}
      reject: {}
  - use: rounding
    when: rescales
    probes: {given: {scale_o: 16}}
  - use: stated-width
  - use: second-scale
proofs:
  - {id: equal-scales, claim: direct}
  - {id: second-rescaled, claim: direct, probe: {b: "int8[N, C, H, W] @ 128"}}
  - {id: both-rescaled, claim: direct, probe: {C: 16, H: 64, W: 64, scale_o: 16}}
  - {id: constant, claim: direct, probe: {b: "const int8[N, C, H, W]", scale_y: 64}}
  - id: wide
    claim: direct
    platforms: [arcs, venusa]
    probe: {x: "int32[4, 32]", b: "int32[4, 32]", scale_o: 16}
  - id: int16
    claim: direct
    platforms: [venusa]
    probe: {x: "int16[4, 32]", b: "int16[4, 32]", scale_o: 16}
