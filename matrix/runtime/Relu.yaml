# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Relu
conditions:
  - id: dtype
    platforms: [venus, arcs, venusa]
    stage: run
    tensor: x
    dtype: [int8, int16, int32]
    advice: Use 8-bit activations, and keep the tensor quantized up to the ReLU.
    refusal: "40002"
    cases:
      - {platforms: [arcs], dtype: [int8, int32]}
      - {platforms: [venusa], probes: {given: {platform: =target.spelling}}}
      - {platforms: [venus], thinker: <3.0.5, stage: numerics, refusal: ""}
      - {platforms: [venus, venusa], since: "3.0.6", lifted: true}
  - id: staged-size
    platforms: [arcs, venusa]
    thinker: <3.0.6
    when: not (x.shared and y.shared)
    where: with a tensor in PSRAM
    stage: run
    holds: x.size <= workspace_bytes
    says: The tensor must fit the workspace, of which the packer reserves at most 65536 bytes for it.
    advice: &keep-shared >-
      Keep the tensor in shared memory, or put the ReLU directly behind a 2-D convolution, which absorbs it.
    refusal: "4003"
    probes:
      given: {C: 1, H: 1, options: "-m subject.out:psram"}
      accept: {W: 65536}
      reject: {W: 65552}
    cases:
      - platforms: [venusa]
        stage: numerics
        effect: The kernel computes every piece from the start of the input.
        refusal: ""
      - {platforms: [venusa], when: y.shared, lifted: true}
  - id: staged-pieces
    since: "3.0.6"
    when: not y.shared
    where: with the output in PSRAM
    stage: numerics
    holds: x.size % ceil_div(x.size, workspace_bytes) == 0
    shows: [x.size, workspace_bytes]
    says: A tensor that exceeds the workspace must divide evenly into the fewest pieces that fit it.
    effect: The kernel writes a shorter last piece to the wrong place.
    advice: *keep-shared
    probes:
      given: {C: 1, H: 1, options: "-m subject.out:psram"}
      accept: [{W: 65535}, {W: 65538}]
      reject: {W: 65537}
  - id: staged-dynamic
    since: "3.0.6"
    when: x.dynamic and not y.shared
    stage: numerics
    violation: unknown
    holds: x.size <= workspace_bytes
    says: A dynamic tensor that exceeds the workspace divides evenly at some sizes only.
    advice: *keep-shared
  - id: constant-input
    since: "3.0.6"
    stage: numerics
    violation: unknown
    tensor: x
    constant: false
    effect: A stored tensor has no scale, and the kernel shifts by the difference of the scales.
    advice: Compute the constant in PyTorch before the export, and store it with register_buffer.
  - id: wide-in-psram
    thinker: <3.0.6
    stage: run
    violation: unknown
    holds: x.dtype == 'int8' or (x.shared and y.shared)
    shows: [x.dtype, x.memory, y.memory]
    says: Data wider than 8 bits must lie in shared memory.
    advice: Raise --threshold4, or use 8-bit activations.
proofs:
  - {id: int8, claim: direct, probe: {C: 16, H: 80, W: 80}}
  - {id: int32, claim: direct, probe: {x: "int32[4, 32]"}}
  - id: int16
    claim: direct
    platforms: [venus, venusa]
    probe: {x: "int16[4, 32]"}
  - {id: from-psram, claim: direct, probe: {options: "-m anchor.out:psram"}}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {C: 1, H: 2, W: MOST}}
