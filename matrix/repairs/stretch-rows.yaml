# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: stretch-rows
summary: Repeats each row ahead of a large depthwise kernel and dilates that, since a dilated kernel may be larger.
grade: exact
cost: The input is copied, to twice its size.
removes: [Conv2dInt/kernel]
order: 28
function: stretch_and_dilate
constants:
  axis: 2
platforms: [arcs, venusa]
thinker: <3.0.12
probes:
  - id: seven
    probe: {op: Conv2dInt, C: 40, M: 40, group: 40, kernel_shape: [7, 7], pads: [3, 3, 3, 3], scale_w: 512}
  - id: nine-strided
    probe: {op: Conv2dInt, group: 8, H: 4, W: 4, kernel_shape: [9, 9], strides: [2, 2], pads: [4, 4, 4, 4]}
