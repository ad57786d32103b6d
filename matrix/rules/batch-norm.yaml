# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
# The kernels of BatchNorm1dInt and BatchNorm2dInt.
conditions:
  - id: norm-placement
    platforms: [arcs, venusa]
    stage: run
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: The input and the output must lie in shared memory.
    effect: The kernel returns an error.
    advice: Raise --threshold4, or let Linger fuse the layer into the convolution before it.
    refusal: ret = (30000|4000[02])
    probes: {reject: [{options: "-m subject.out:psram"}, {options: "-m input:psram"}]}
  - id: norm-input-scale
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
