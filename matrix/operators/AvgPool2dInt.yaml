# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: AvgPool2dInt
summary: The mean of each window of a quantized feature map.
names: [QAvgPool2d]
origin:
  torch: [nn.AvgPool2d, F.avg_pool2d]
  onnx: [AveragePool]
quantized: true
outputs:
  y:
    scale: scale_o
    # The packer ignores ceil_mode and dilations.
    packer_shape: floored_shape(shape=x.shape, kernel=kernel_shape, strides=strides, pads=pads)
attributes:
  kernel_shape: ints
  strides: {type: ints, default: [1, 1], aliases: [stride]}
  pads: {type: ints, default: [0, 0, 0, 0]}
  dilations: ints
  ceil_mode: {type: int, default: 0}
  count_include_pad: int
  divisor_override: int
shape: pool
let:
  row_bytes: align(x.shape[1], 8) * align(x.shape[3], 8 * strides[1])
  checked_window:
    value: slides
    cases:
      - {since: "3.1.0", value: not is_global}
  window: kernel_shape[0] * kernel_shape[1]
  input_bytes: align(x.shape[1], 8) * x.shape[2] * x.shape[3] if is_global else row_bytes * x.shape[2]
  sums:
    value: (8 if input_bytes > constants.operand_bytes else x.shape[1]) * y.shape[2] * y.shape[3]
    cases:
      - since: "3.0.11"
        value: (8 if 4 * input_bytes > constants.operand_bytes else x.shape[1]) * y.shape[2] * y.shape[3]
  plane_bytes:
    value: x.shape[2] * align(x.shape[3], limits.row_step * strides[1])
    cases:
      - {platforms: [venusa], value: "(x.shape[2] + min(pads[0], 1)) * align(x.shape[3], 8 * strides[1])"}
  step_channels:
    value: min(x.shape[1], 8)
    cases:
      - {platforms: [arcs], value: "max(align_down(limits.band_bytes // plane_bytes, 8), 8)"}
      - {when: is_global and target.family != 'venus', value: "x.shape[1]"}
      - when: align(x.shape[1], limits.depthwise_in_step) * plane_bytes <= limits.depthwise_band_bytes
        value: x.shape[1]
  step_sums: 4 * step_channels * y.shape[2] * y.shape[3]
  map_area: x.shape[2] * x.shape[3]
  global_area: map_area if is_global else 0
  divides: not is_power_of_two(window)
  sum_bytes:
    value: 4
    cases:
      - {platforms: [venus], value: 2}
plans:
  span: window_span(shape=x.shape, kernel=kernel_shape, pads=pads)
  layout: >-
    layout_bands(shape=x.shape, kernel=kernel_shape, strides=strides, channel_step=limits.layout_channel_step,
    side_step=8)
memory:
  workspace:
    value: average_workspace(sums=sums, ones=global_area, divides=divides, sum_bytes=sum_bytes)
    cases:
      - platforms: [venus]
        since: "3.1.0"
        value: >-
          narrow_step_workspace(sums=step_sums, ones=global_area, divides=divides,
          whole_input=x.size if is_global and step_channels == x.shape[1] else 0)
      - platforms: [venusa]
        since: "3.1.0"
        value: >-
          wide_step_workspace(sums=step_sums, ones=global_area, divides=divides,
          staged_output=0 if y.shared else y.size)
      - platforms: [arcs]
        since: "3.1.0"
        value: >-
          copied_step_workspace(sums=step_sums, ones=global_area, divides=divides,
          staged_input=0 if x.shared else step_channels * map_area, output_shared=y.shared)
  workspace_in:
    value: x.memory
    cases:
      - {since: "3.0.11", value: "'share-mem'"}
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
    cases: [{since: "3.1.0", requires: [strides, pads, kernel_shape]}]
  - use: input
    advice: Feed it an 8-bit quantized map of batch, channels, height and width. For a 1-D pool, add a height of 1.
  - use: kernel-covers-stride
    advice: Use a kernel as large as the stride.
    cases: [&unchecked {thinker: ">=3.0.5,<3.1.0", when: not slides, lifted: true}]
  - use: padding-within-kernel
    cases: [*unchecked]
  - id: ceil-mode-value
    attribute: ceil_mode
    one_of: [0, 1]
    advice: Export again.
    refusal: not a valid CeilMode
    cases:
      - since: "3.1.0"
        one_of: [0]
        advice: Use ceil_mode=False, with a map that the stride divides.
        refusal: ^AssertionError
  - use: kernel-byte
    cases:
      - since: "3.1.0"
        probes: {only: neither, because: Only a pool over the whole map reaches it.}
  - use: pool-layout
  - use: scale-x
  - use: scale-o
  - use: input-scale
  - id: kernel
    platforms: [venus, arcs, venusa]
    since: "3.0.5"
    when: checked_window
    where: unless a side spans the whole map
    attribute: kernel_shape
    min: 1
    max: 5
    advice: Stack smaller pools, or use a depthwise Conv2d with constant weights.
    alternative: AvgPool2dInt/direct
    refusal: kernel_w for Conv2dInt exceed limit
    cases:
      - {platforms: [arcs], max: 12, probes: {given: {platform: arcs}}}
      - {platforms: [venusa], lifted: true}
      - {since: "3.1.0", where: unless it spans the whole map, lifted: false, refusal: ^AssertionError}
      - platforms: [arcs, venusa]
        since: "3.1.0"
        max: 7
        probes: {given: {platform: =target.spelling}}
  - id: padding
    platforms: [venus, arcs]
    thinker: ">=3.0.5,<3.1.0"
    when: slides
    attribute: pads
    min: 0
    max: 4
    advice: Use less padding.
    refusal: pad_left for Conv2dInt exceed limit
    probes: {given: {kernel_shape: [5, 5]}}
    cases:
      - platforms: [arcs]
        max: 11
        probes: {given: {kernel_shape: [12, 12], platform: arcs}}
  - id: stride
    since: "3.0.5"
    attribute: strides
    one_of: [1, 2, 4]
    length: 2
    advice: Use stride 1, 2 or 4. A pool over the whole map gives the same with stride 1.
    refusal: Stride width exceeds limit
    probes: {given: {kernel_shape: [5, 5]}}
    cases:
      - {since: "3.0.6", lifted: true}
      - since: "3.1.0"
        when: not is_global
        where: unless it spans the whole map
        lifted: false
        refusal: only supports stride
  - use: single-sample
  - use: shared-tensors
    platforms: [venus]
  - id: kept-scale
    platforms: [venus, arcs]
    since: "3.1.0"
    holds: scale_o == scale_x or not is_power_of_two(window)
    says: When the window's area is a power of two, the output must keep the input's scale.
    advice: Give the pool's input and output one scale; needs calibrating again.
    refusal: ^AssertionError
    probes: {reject: {scale_o: 64}}
    cases:
      - platforms: [arcs]
        holds: scale_o * (window if is_power_of_two(window) else 1) >= scale_x
        says: The output's scale, times the window's area if that is a power of two, must reach the input's.
        probes: {accept: {scale_o: 8}, reject: {scale_o: 4}}
  - id: input-size
    platforms: [venus, venusa]
    since: "3.1.0"
    graph: rewritten
    holds: align(min(x.shape[1], 8), limits.depthwise_in_step) * plane_bytes <= limits.depthwise_band_bytes
    says: Eight padded channels of the input must fit {limits.depthwise_band_bytes} bytes.
    advice: Use a smaller map.
    refusal: ^AssertionError
    probes:
      given: {W: 64}
      accept: {H: =limits.depthwise_band_bytes // 512}
      reject: {H: =limits.depthwise_band_bytes // 512 + 2}
  - id: channel-split
    platforms: [arcs]
    since: "3.1.0"
    graph: rewritten
    violation: unknown
    holds: >-
      align(x.shape[1], 8) * plane_bytes <= limits.depthwise_band_bytes
      or (x.shape[1] >= 8 and 8 * plane_bytes <= limits.band_bytes)
    says: If eight channels exceed {limits.band_bytes} bytes, lnnkb does not know how the packer splits the pool.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Pool.py}
  - {thinker: "3.0.10", file: tools/tpacker/graph_analysis/ops/Pool.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/Pool.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Pool.py}
