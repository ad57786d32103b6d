# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: sequence-as-row
summary: Runs a 1-D layer as a 2-D one on a map of height 1.
grade: exact
removes:
  - Conv1dInt/depthwise
  - Conv1dInt/dilation
  - Conv1dInt/input-size
  - Conv1dInt/kernel
  - Conv1dInt/kernel-covers-stride
  - Conv1dInt/padding
  - Conv1dInt/padding-within-kernel
  - Conv1dInt/placement
  - Conv1dInt/pointwise
  - Conv1dInt/stride
  - MaxPool/input
  - QAvgPool1d/unregistered
  - QConvTranspose1d/unregistered
order: 40
function: lift_to_two_dimensions
constants:
  new_axis: 2
  operators: {Conv1dInt: Conv2dInt, MaxPool: MaxPool, QAvgPool1d: AvgPool2dInt, QConvTranspose1d: ConvTranspose2dInt}
probes:
  - {id: depthwise, probe: {op: Conv1dInt, group: 8}, platforms: [venus, arcs]}
  - id: wrong-values
    probe: {op: Conv1dInt, group: 8}
    platforms: [venusa]
    thinker: <3.0.10
  - id: dilated
    probe: &dilated {op: Conv1dInt, dilations: [2], pads: [2, 2]}
    platforms: [arcs, venusa]
  # Conv2dInt/dense-kernel stands in the way on one release.
  - {id: dilated, probe: *dilated, platforms: [venus], thinker: "!=3.0.5"}
  - id: max-pool
    probe: {op: MaxPool, x: "int8[1, 8, 32]", kernel_shape: [2], strides: [2], pads: [0, 0]}
