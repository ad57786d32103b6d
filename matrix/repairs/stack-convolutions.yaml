# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: stack-convolutions
summary: Gathers shifted pixels into channels with one convolution, so that a smaller kernel adds up the same products.
grade: exact
cost: One more convolution, and up to four times the input channels.
removes: [Conv2dInt/kernel, Conv2dInt/stride, Conv2dInt/dilation]
order: 30
function: stack_convolutions
constants:
  most_weights: 262144
probes:
  - id: stem
    probe: {op: Conv2dInt, C: 3, H: 33, W: 32, kernel_shape: [7, 7], strides: [2, 2], pads: [3, 3, 3, 3]}
  - id: unit-stride
    probe: {op: Conv2dInt, kernel_shape: [7, 7], pads: [3, 3, 3, 3]}
  - id: patches
    probe: {op: Conv2dInt, H: 32, W: 32, kernel_shape: [8, 8], strides: [8, 8], pads: [0, 0, 0, 0]}
