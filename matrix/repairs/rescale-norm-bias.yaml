# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: rescale-norm-bias
summary: Stores the bias of a LayerNorm at the scale that the kernel assumes, rounded far below one step of the output.
grade: exact
removes: [LayerNormInt/bias-scale]
# Before the node is renamed: only its exported name tells at which scale Linger 3.0.4 stored the bias.
order: 0
function: rescale_bias
constants:
  normal_scale: 1024
probes:
  - id: finer
    probe: {op: LayerNormInt, T: 8, bias: "const int32[F] ~ 1000000", scale_y_normal: 32768}
  - id: coarser
    probe: {op: LayerNormInt, op_type: QLayerNorm, T: 8, bias: "const int32[F] ~ 4000"}
