# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: MaxPool
summary: The largest value in each window of a quantized feature map.
origin:
  torch: [nn.MaxPool2d, nn.MaxPool1d, F.max_pool2d]
  onnx: [MaxPool]
outputs:
  y:
    # The packer ignores ceil_mode and dilations.
    packer_shape: floored_shape(shape=x.shape, kernel=kernel_shape, strides=strides, pads=pads)
attributes:
  kernel_shape: ints
  strides: {type: ints, default: [1, 1], aliases: [stride]}
  pads: {type: ints, default: [0, 0, 0, 0]}
  ceil_mode: {type: int, default: 0}
  dilations: {type: ints, default: [1, 1]}
shape: pool
let:
  checked_window:
    value: slides
    cases:
      - {since: "3.1.0", value: not is_global}
      - {platforms: [venusa], since: "3.1.0", value: true}
  checked_stride:
    value: true
    cases:
      - {thinker: ">=3.0.6,<3.1.0", value: slides}
  row_bytes: align(x.shape[1], 8) * align(x.shape[3], 8 * strides[1])
  pooled_bytes: >-
    align(x.shape[3], 8 * strides[1])
    * (align(x.shape[1], 4) * (x.shape[2] + min(pads[0], 1)) if y.shared else 4 * x.shape[2])
  exceeds_step: row_bytes * x.shape[2] > limits.band_bytes
  # The input rows of one band, where the output is cut into equal bands.
  cut_rows: band_rows(x.shape[2], y.shape[2], strides[0], kernel_shape[0], row_bytes, limits.band_bytes)
plans:
  span: window_span(shape=x.shape, kernel=kernel_shape, pads=pads)
  layout: >-
    layout_bands(shape=x.shape, kernel=kernel_shape, strides=strides, channel_step=limits.layout_channel_step,
    side_step=8)
memory:
  workspace:
    value: min(y.bytes, constants.workspace_cap)
    cases:
      - {platforms: [venus], value: y.bytes}
      - {when: y.shared, value: 0}
      - {platforms: [venus], when: exceeds_step, value: "max(y.bytes, constants.pool_band_workspace)"}
      - platforms: [venus, arcs]
        since: "3.1.0"
        value: (0 if x.shared else align(prod(x.shape[1:]), 4)) + (0 if y.shared else prod(y.shape[1:]))
      - platforms: [venus]
        since: "3.1.0"
        when: exceeds_step
        value: max(prod(y.shape[1:]), x.shape[1] * x.shape[3] * cut_rows)
example:
  sizes: {N: 1, C: 8, H: 16, W: 16}
  inputs:
    x: int8[N, C, H, W]
  attributes: {kernel_shape: [2, 2], strides: [2, 2], pads: [0, 0, 0, 0], ceil_mode: 0}
claims:
  - id: direct
    path: end-to-end
    says: A 2-D max pool has its own kernel.
conditions:
  - id: attributes
    requires: [strides, pads, kernel_shape]
    advice: Write each attribute out; the packer knows no ONNX defaults.
    refusal: Missing required attribute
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
        probes: {only: neither, because: The limit on the kernel is reached first.}
  - use: pool-layout
  - id: indices
    holds: len(outputs) == 1
    says: The node must not give indices.
    advice: Use return_indices=False.
    refusal: IndexError in Graph.py:init_tensor
    probes: {reject: {outputs: 2}}
  - id: kernel
    platforms: [venus, arcs, venusa]
    when: checked_window
    where: unless a side spans the whole map
    attribute: kernel_shape
    min: 1
    max: 5
    advice: Stack smaller pools, such as 4x4 and then 2x2 for 8x8; no retraining is needed.
    alternative: MaxPool/direct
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
    thinker: <3.1.0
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
  - id: band
    platforms: [venus]
    graph: rewritten
    holds: row_bytes * kernel_shape[0] <= limits.band_bytes or row_bytes * x.shape[2] <= limits.band_bytes
    shows: [row_bytes, kernel_shape]
    says: One band of input rows, with channels and width padded, must fit {limits.band_bytes} bytes.
    advice: Use a narrower map, or a multiple of 8 channels.
    refusal: only support H split
    probes: {given: {C: 2, H: 4}, accept: {W: 4096}, reject: {W: 4098}}
  - id: stride
    since: "3.0.5"
    when: checked_stride
    attribute: strides
    one_of: [1, 2, 4]
    length: 2
    advice: Use stride 1, 2 or 4. A pool over the whole map gives the same with stride 1.
    refusal: Stride width exceeds limit
    probes: {given: {kernel_shape: [5, 5]}}
    cases:
      - {thinker: ">=3.0.6,<3.1.0", where: unless a side spans the whole map}
      - {since: "3.1.0", refusal: only supports stride}
  - id: shared-output
    use: shared-tensors
    platforms: [venus, arcs]
    when: target.family == 'arcs' or row_bytes * x.shape[2] > limits.band_bytes
    holds: y.shared
    says: >-
      The output must lie in shared memory.
      On venus, this is needed only if the padded input exceeds {limits.band_bytes} bytes.
    probes: {given: {H: 96, W: 96}}
  - id: input-size
    platforms: [venusa]
    since: "3.1.0"
    graph: rewritten
    holds: pooled_bytes <= limits.depthwise_band_bytes
    says: >-
      The padded input, or four channels of it if the output is in PSRAM, must fit {limits.depthwise_band_bytes} bytes.
    advice: Put the output in PSRAM with -m or --threshold4, or use a smaller map.
    refusal: ^AssertionError
    probes: {given: {W: 64}, accept: {H: 64}, reject: {H: 66}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Pool.py}
  - {thinker: "3.0.10", file: tools/tpacker/graph_analysis/ops/Pool.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Pool.py}
