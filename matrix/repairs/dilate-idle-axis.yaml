# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: dilate-idle-axis
summary: Declares a dilation across a kernel of one row or column, since the packer allows dilated kernels to be longer.
grade: exact
removes: [Conv2dInt/kernel]
order: 25
function: dilate_idle_axis
platforms: [arcs, venusa]
thinker: <3.0.12
probes:
  - id: depthwise-row
    probe: {op: Conv2dInt, H: 1, W: 100, group: 8, kernel_shape: [1, 11], pads: [0, 10, 0, 0]}
  - id: dense-column
    probe: {op: Conv2dInt, kernel_shape: [7, 1], strides: [2, 1], pads: [3, 0, 3, 0]}
