# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: BatchNorm2dInt
conditions:
  - id: placement
    platforms: [arcs, venusa]
    stage: run
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: The input and the output must lie in shared memory.
    effect: The kernel returns 40000.
    advice: Raise --threshold4, or let Linger fuse the layer into the convolution before it.
    refusal: ret = 40000
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: input-scale
    stage: numerics
    graph: loaded
    holds: x.scale is None or x.scale == scale_x
    says: scale_x must be the scale of the input.
    effect: The packer overwrites the input's scale, which changes what the node before it computes.
    advice: Export again; Linger writes matching scales.
    probes: {given: {before: [Conv2dInt]}, reject: {scale_x: 16}}
  - id: per-channel
    stage: run
    violation: unknown
    holds: w.constant and bias.constant and w.size == x.shape[1] and bias.size == x.shape[1]
    shows: [x.shape, w.shape, bias.shape]
    says: Only one stored weight and bias per channel were measured.
  - use: rounding
  - use: luna-quant
  - use: right-shift
  - use: long-shift
  - use: int8-output
proofs:
  - {id: plain, claim: direct}
  - {id: batch-of-odd-maps, claim: direct, probe: {N: 2, C: 5, H: 37, W: 51}}
  - id: psram
    claim: direct
    platforms: [venus]
    probe: {options: "-m input:psram,subject.out:psram"}
