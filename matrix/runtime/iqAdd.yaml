# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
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
    cases:
      - platforms: [venusa]
        since: "3.0.6"
        where: at equal scales, for data wider than 8 bits
        probes: {given: {x: "int16[N, C, H, W]", b: "const int16[N, C, H, W]"}}
      - {platforms: [venusa], since: "3.0.6", when: x.dtype == 'int8', lifted: true}
      - {platforms: [arcs], since: "3.0.7", lifted: true}
  - id: no-workspace
    thinker: ==3.0.6
    stage: run
    holds: not stages_both
    shows: [scale_x, scale_y, scale_o, x.memory, b.memory]
    says: Where an input changes scale, the other must have the output's scale and lie in shared memory.
    effect: The packer gives the kernel no workspace, and its copy loop never ends.
    advice: Bring one input to scale_o with a Requant first; no retraining is needed.
    refusal: timeout
    probes: {accept: {b: "int8[N, C, H, W] @ 64"}, reject: {scale_o: 16}}
    cases:
      - platforms: [venus]
        holds: scale_x == scale_o or scale_y == scale_o
        shows: [scale_x, scale_y, scale_o]
        says: One input must have the output's scale.
        effect: The packer gives the kernel no workspace, and it crashes.
        refusal: SIGSEGV
  - use: overrun
    platforms: [venus, arcs]
    since: "3.0.6"
    when: not rescales and not y.shared
    holds: not (x.shared and b.shared) or x.size <= workspace_room
    cases:
      - {platforms: [arcs], thinker: ==3.0.6, lifted: true}
      - {platforms: [venus], holds: x.shared or b.shared or 2 * x.size <= workspace_room}
      - {platforms: [venus], since: "3.0.7", lifted: true}
  - id: same-shape
    stage: run
    holds: x.shape == b.shape
    says: Both inputs must have the same shape; the kernel does not broadcast.
    advice: Expand the smaller operand first, with expand_as; no retraining is needed.
    refusal: "40002"
    probes:
      accept: {before: [{op: Expand, shape: "int64 = [1, 8, 4, 4]"}], x: "int8[1, 8, 4, 4]", b: "@last"}
      reject: {b: "int8[N, C, 1, W]"}
    cases:
      - {platforms: [venus], when: adds_real_scalar, lifted: true}
      - platforms: [arcs]
        thinker: <3.0.5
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
  - id: dtype
    platforms: [venus, arcs]
    stage: run
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: "40002"
    probes: {reject: {x: "int16[N, C, H, W]", b: "int16[N, C, H, W]"}}
    cases: [{platforms: [arcs], thinker: <3.0.7, dtype: [int8, int32]}]
  - id: same-dtype
    stage: run
    holds: x.dtype == b.dtype or (adds_real_scalar and target.family == 'venus')
    shows: [x.dtype, b.dtype]
    says: Both inputs must have the same dtype.
    advice: Give both branches the same activation bits, and store a scalar as a tensor of the input's shape.
    refusal: "40002"
    probes: {reject: {b: "int16[N, C, H, W]"}}
    cases: [{platforms: [arcs], thinker: <3.0.5, stage: numerics, refusal: ""}]
  - id: output-scale
    platforms: [venus, arcs, venusa]
    stage: numerics
    holds: scale_o <= min(scale_x, scale_y)
    says: Attribute scale_o must not exceed either input's scale.
    effect: The kernel shifts by a negative amount.
    advice: Train the model for at least one step in Linger, which then limits the scale of a sum to its inputs'.
    probes: {given: {b: "int8[N, C, H, W] @ 64"}, reject: {scale_o: 64}}
    cases:
      - {platforms: [venus], stage: run, effect: "", refusal: "30002"}
      - platforms: [arcs]
        since: "3.0.7"
        effect: &saturates The kernel saturates each input at the output's scale before it adds, and training did not.
      - {platforms: [venusa], since: "3.0.10", effect: *saturates}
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
      reject:
        - {b: "int8[N, C, H, W] @ 64"}
        - {x: "int32[N, C, H, W]", b: "int32[N, C, H, W] @ 64", options: ""}
    cases:
      - {platforms: [arcs], since: "3.0.7", lifted: true}
      - {since: "3.0.10", lifted: true}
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
    cases: [{thinker: ==3.0.6, lifted: true}]
  - id: wide-pieces
    platforms: [venusa]
    when: x.dtype != 'int8' and not y.shared and (rescales or x.shared != b.shared)
    where: with data wider than 8 bits and the output in PSRAM
    stage: numerics
    holds: x.bytes * (1 if rescales and staged_inputs == 1 else 2) <= workspace_bytes
    shows: [x.size, x.dtype, workspace_bytes]
    says: The tensor must pass through the workspace in one piece.
    effect: The kernel counts elements as bytes when it writes the later pieces.
    advice: Keep the output in shared memory with -m; or use 8-bit activations, which needs retraining.
    probes:
      given: {x: "int16[1, W] @ 64", b: "int16[1, W] @ 128", scale_o: 64, options: "-m subject.out:psram"}
      accept: {W: 32768}
      reject: {W: 32800}
  - use: rounding
    when: rescales
    probes: {given: {b: "int8[N, C, H, W] @ 64"}}
  - use: stated-width
  - use: second-scale
proofs:
  - {id: equal-scales, claim: direct}
  - {id: second-rescaled, claim: direct, probe: {b: "int8[N, C, H, W] @ 128"}}
  - id: both-rescaled
    claim: direct
    thinker: "!=3.0.6"
    probe: {C: 16, H: 64, W: 64, scale_o: 16}
  - {id: constant, claim: direct, probe: {b: "const int8[N, C, H, W]", scale_y: 64}}
  - id: wide
    claim: direct
    platforms: [arcs, venusa]
    probe: {x: "int32[4, 32] @ 64", b: "int32[4, 32]", scale_o: 32}
    cases: [{platforms: [arcs], since: "3.0.7", lifted: true}]
  - id: int16
    claim: direct
    platforms: [venusa]
    probe: {x: "int16[4, 32] @ 64", b: "int16[4, 32]", scale_o: 32}
  - id: second-rescaled-to-psram
    claim: direct
    since: "3.0.10"
    probe: {b: "int8[N, C, H, W] @ 128", options: "-m subject.out:psram"}
  - id: constant-at-one-scale
    claim: direct
    since: "3.0.7"
    probe: {b: "const int8[N, C, H, W]"}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 1, H: 2, W: MOST}}
  - id: largest-rescaled
    claim: direct
    probe: {H: MOST, W: 64, b: "int8[N, C, H, W] @ 128", scale_o: 16}
