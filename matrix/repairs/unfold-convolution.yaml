# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: unfold-convolution
summary: Joins shifted windows of the input as channels, so that a smaller kernel adds up the same products.
grade: exact
cost: The input is copied once for each window.
removes: [Conv2dInt/kernel, Conv2dInt/stride, Conv2dInt/dilation, Conv2dInt/kernel-covers-stride]
order: 35
function: unfold_convolution
constants:
  most_weights: 1048576
probes:
  - {id: stride, probe: {op: Conv2dInt, strides: [3, 3]}}
  - {id: dilation, probe: {op: Conv2dInt, dilations: [6, 6], pads: [6, 6, 6, 6]}}
  - id: kernel
    probe: {op: Conv2dInt, kernel_shape: [13, 3], pads: [6, 1, 6, 1], scale_w: 1024}
