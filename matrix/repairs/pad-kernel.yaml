# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: pad-kernel
summary: Fills the kernel with zeros, up to its stride and between dilated taps.
grade: exact
removes: [Conv2dInt/kernel-covers-stride, Conv2dInt/dilation, Conv2dInt/dilated-bands]
order: 20
function: pad_kernel
probes:
  - id: even
    probe: {op: Conv2dInt, kernel_shape: [1, 1], strides: [2, 2], pads: [0, 0, 0, 0]}
  - id: odd
    probe: {op: Conv2dInt, H: 15, W: 9, kernel_shape: [1, 1], strides: [2, 2], pads: [0, 0, 0, 0]}
  - {id: dilated, probe: {op: Conv2dInt, dilations: [2, 2]}, platforms: [venus]}
