# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: rename-operator
summary: Gives the node the operator name under which the packer knows it.
grade: exact
removes: ["*/name"]
order: 10
function: rename_operator
probes:
  - id: layer-norm
    probe: {op: LayerNormInt, op_type: QLayerNorm, T: 8, scale_y_normal: 1024}
    platforms: [arcs]
    thinker: <3.0.9
  - id: former-name
    probe: {op: LayerNormInt, op_type: QLayerNorm2d, T: 8, scale_y_normal: 1024}
    platforms: [arcs]
    since: "3.0.9"
  - id: conv1d
    probe: {op: Conv1dInt, op_type: QConvBN1d, kernel_shape: [1], pads: [0, 0]}
  - id: deconv
    probe: {op: ConvTranspose2dInt, op_type: QConvTransposeBN2d}
    thinker: <3.0.5
