# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: rescale-norm-bias
summary: Lets a LayerNorm normalise, and store its bias, at the scale that the kernel assumes.
grade: approximate
error: >-
  A kernel that normalises to 10 bits, where Linger 3 trained with 15, moves about one value in a hundred by a step.
removes: [LayerNormInt/bias-scale]
# Before the node is renamed: only its exported name tells at which scale Linger 3.0.4 stored the bias.
order: 0
function: rescale_bias
constants:
  kernel_scale: kernel_normal_scale
probes:
  - id: finer
    probe: {op: LayerNormInt, T: 8, bias: "const int32[F] ~ 1000000", scale_y_normal: 65536}
  - id: coarser
    probe: {op: LayerNormInt, op_type: QLayerNorm, T: 8, bias: "const int32[F] ~ 4000", scale_y_normal: null}
