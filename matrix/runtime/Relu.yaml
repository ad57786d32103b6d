# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: Relu
conditions:
  - &dtype
    id: dtype
    platforms: [arcs]
    stage: run
    tensor: x
    dtype: [int8, int32]
    advice: Use 8-bit activations, and keep the tensor quantized up to the ReLU.
    refusal: ":40002"
  - <<: *dtype
    platforms: [venusa]
    dtype: [int8, int16, int32]
    probes: {given: {platform: =target.spelling}}
  - <<: *dtype
    platforms: [venus]
    stage: numerics
    dtype: [int8, int16, int32]
    refusal: ""
  - &staged-size
    id: staged-size
    platforms: [arcs]
    when: not (x.shared and y.shared)
    where: with a tensor in PSRAM
    stage: run
    holds: x.size <= workspace_bytes
    says: The tensor must fit the workspace, of which the packer reserves at most 65536 bytes for it.
    advice: Keep the tensor in shared memory, or put the ReLU directly behind a 2-D convolution, which absorbs it.
    refusal: ":4003"
    probes:
      given: {C: 1, H: 1, options: "-m subject.out:psram"}
      accept: {W: 65536}
      reject: {W: 65552}
  - <<: *staged-size
    platforms: [venusa]
    when: not y.shared
    stage: numerics
    effect: The kernel computes every piece from the start of the input.
    refusal: ""
  - id: wide-in-psram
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
