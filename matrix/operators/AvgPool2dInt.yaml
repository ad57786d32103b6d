# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: AvgPool2dInt
summary: The mean of each window of a quantized feature map.
names: [QAvgPool2d]
origin: {torch: [nn.AvgPool2d, F.avg_pool2d], onnx: [AveragePool]}
quantized: true
outputs:
  y:
    scale: scale_o
    # The packer ignores ceil_mode and dilations.
    packer_shape: >-
      x.shape[:2] + [(x.shape[2] + pads[0] + pads[2] - kernel_shape[0]) // strides[0] + 1,
      (x.shape[3] + pads[1] + pads[3] - kernel_shape[1]) // strides[1] + 1]
attributes:
  kernel_shape: ints
  strides: {type: ints, default: [1, 1], aliases: [stride]}
  pads: {type: ints, default: [0, 0, 0, 0]}
  ceil_mode: {type: int, default: 0}
  count_include_pad: int
  divisor_override: int
shape: pool
let:
  spans_height: kernel_shape[0] == x.shape[2] + pads[0] + pads[2]
  spans_width: kernel_shape[1] == x.shape[3] + pads[1] + pads[3]
  layout_row_bytes: align(x.shape[1], limits.layout_channel_step) * align(x.shape[3], 8 * strides[1]) * kernel_shape[0]
  layout_column_bytes: align(x.shape[1], limits.layout_channel_step) * align(x.shape[2], 8 * strides[0]) * kernel_shape[1]
  row_bytes: align(x.shape[1], 8) * align(x.shape[3], 8 * strides[1])
  is_global: spans_height and spans_width
  window: kernel_shape[0] * kernel_shape[1]
  input_bytes: align(x.shape[1], 8) * x.shape[2] * x.shape[3] if is_global else row_bytes * x.shape[2]
  sums: (8 if input_bytes > 65536 else x.shape[1]) * y.shape[2] * y.shape[3]
memory:
  workspace_in: x.memory
  workspace:
    - when: is_global
      value: max(x.shape[2] * x.shape[3], 4 * sums) + (0 if is_power_of_two(window) else 4 * sums)
    - when: not is_power_of_two(window)
      value: 8 * sums
    - platforms: [venus]
      value: 2 * sums
    - value: 4 * sums
example:
  sizes: {N: 1, C: 8, H: 16, W: 16}
  inputs:
    x: int8[N, C, H, W]
  attributes:
    kernel_shape: [2, 2]
    strides: [2, 2]
    pads: [0, 0, 0, 0]
    ceil_mode: 0
    data_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_o: =x.scale
claims:
  - id: direct
    path: end-to-end
    says: A 2-D average pool has its own kernel.
conditions:
  - id: attributes
    requires: [strides, pads, kernel_shape, ceil_mode]
    advice: Write each attribute out; the packer knows no ONNX defaults.
    refusal: Missing required attribute
  - use: input
    advice: Feed it an 8-bit quantized map of batch, channels, height and width. For a 1-D pool, add a height of 1.
  - use: kernel-covers-stride
    advice: Use a kernel as large as the stride.
  - use: padding-within-kernel
  - use: ceil-mode-value
  - use: kernel-byte
  - use: pool-layout
  - use: scale-x
  - use: scale-o
  - use: input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Pool.py}
