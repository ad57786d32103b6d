# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 1
repair: rescale-norm-bias
summary: Stores the bias of a LayerNorm at the scale that the kernel assumes, rounded far below one step of the output.
grade: exact
removes: [LayerNormInt/bias-scale]
order: 10
function: rescale_bias
constants:
  normal_scale: 1024
probes:
  - id: finer
    probe: {op: LayerNormInt, T: 8, bias: "const int32[F] ~ 1000000", scale_y_normal: 32768}
