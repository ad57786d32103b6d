# yaml-language-server: $schema=../../schema/timing.schema.json
format_version: 3
platform: arcs
sources:
  - {thinker: "3.0.10", file: tools/tprofile/src/luna_profile_arcs.py, note: "The engine, transfers and steps."}
  - {thinker: "3.0.10", file: tools/tprofile/src/onnx_profile.py, note: The kernels that tprofile can count.}
  - {thinker: "3.0.10", file: executor/core/ops/arcs, note: The calls of the other kernels.}
clock_hz: 300000000
clock_source: https://github.com/justa-cai/listenai-arcs_mini/blob/69c486c33865508527ece472e743c430b9e52f7a/arcs-sdk/README.md
caveat: The one time that we know from a chip is about twice the estimate for a similar network.
engine:
  input_channels: 8
  output_channels: 2
  columns: 4
  read_bytes: 8
  write_bytes: 16
  weight_buffer_bytes: 8192
  input_buffer_bytes: 16384
  startup: 300
  drain: 2
  next_filters: 13
  next_rows: 16
  read_jump: 3
  write_jump: 4
# These and `copy` are straight lines through the vendor's measurements. tprofile fits curves of the fourth degree to
# them, which run away beyond the largest measured size.
transfers:
  from_flash: {setup: 745, per_item: 6.0}
  from_psram: {setup: 650, per_item: 0.9655}
  to_psram: {setup: 620, per_item: 0.772}
# A step on 32-bit values ends in `_wide`.
steps:
  convolution: {setup: 1350, function: convolution}
  transposed: {setup: 1350, function: transposed}
  depthwise: {setup: 1264, function: depthwise}
  pool: {setup: 1264, function: pool}
  product: {setup: 2255, function: product}
  product_wide: {setup: 2536, function: product}
  transposition: {setup: 1038, function: transposition}
  copy: {setup: 468, per_item: 0.1415}
  fill: {setup: 350, per_item: 0.125}
  fill_wide: {setup: 335, per_item: 0.5}
  rescale: {setup: 536, per_item: 0.25}
  rescale_wide: {setup: 526, per_item: 0.5}
  widen: {setup: 540, per_item: 0.25}
  narrow: {setup: 554, per_item: 0.5}
  add: {setup: 534, per_item: 0.125}
  add_wide: {setup: 476, per_item: 0.5}
  multiply: {setup: 521, per_item: 0.25}
  multiply_wide: {setup: 531, per_item: 0.5}
  divide_wide: {setup: 900, per_item: 5}
  total: {setup: 540, per_item: 0.25}
  total_wide: {setup: 556, per_item: 0.5}
  maximum: {setup: 474, per_item: 0.25}
  relu: {setup: 484, per_item: 0.25}
  relu_wide: {setup: 476, per_item: 0.5}
  # Sigmoid and tanh cost the same.
  curve_wide: {setup: 406, per_item: 0.5}
  softmax_wide: {setup: 1941, per_item: 5}
  log_softmax_wide: {setup: 2391, per_item: 5}
kernels:
  - operators: [Conv1dInt]
    processor: 12500
    loads: "[w.size * parameter_bits // 8]"
    work:
      - {step: convolution, sizes: "[x.shape, y.shape, kernel_shape, strides, pads]", when: group == 1}
      - {step: depthwise, sizes: "[x.shape, y.shape, kernel_shape, strides, pads]", when: group > 1}
  - operators: [Conv2dInt]
    processor: 12500
    loads: "[w.size * parameter_bits // 8]"
    work:
      # The vendor counts the rows of results that the kernel would give without dilation.
      - step: convolution
        sizes: >-
          [x.shape, with_dim(y.shape, 2, (x.shape[2] + pads[0] + pads[2] - kernel_shape[0]) // strides[0] + 1),
          kernel_shape, strides, pads]
        when: group == 1
      - {step: depthwise, sizes: "[x.shape, y.shape, kernel_shape, strides, pads]", when: group > 1}
  - operators: [ConvTranspose2dInt]
    processor: 12500
    loads: "[w.size * parameter_bits // 8]"
    work: [{step: transposed, sizes: "[x.shape, y.shape, kernel_shape, strides]"}]
  - operators: [MaxPool]
    work:
      - {step: pool, sizes: "[x.shape, y.shape, kernel_shape, strides, pads]"}
      - {step: rescale, sizes: y.size}
  - operators: [AvgPool2dInt]
    processor: 20505
    work:
      # The vendor counts a row of results for every stride of the padded input, even where no window fits any more.
      - step: pool
        sizes: >-
          [x.shape, with_dim(y.shape, 2, ceil_div(x.shape[2] + pads[0] + pads[2], strides[0])), kernel_shape, strides,
          pads]
      - {step: fill_wide, sizes: prod(kernel_shape)}
      - {step: divide_wide, sizes: y.size}
      - {step: narrow, sizes: y.size}
  - operators: [LinearInt]
    loads: "[w.size * parameter_bits // 8] + ([] if bias is None else [bias.size])"
    work:
      - {step: product, sizes: "[rows, w.shape[1], w.shape[0], 1]", when: o_bits == 8}
      - {step: product_wide, sizes: "[rows, w.shape[1], w.shape[0], y.item_bytes]", when: o_bits != 8}
  - operators: [BmmInt]
    work:
      - {step: product, sizes: "[x.shape[-2], x.shape[-1], y.shape[-1], y.item_bytes]", times: "prod(y.shape[:-2])"}
  - operators: [LSTMInt]
    loads: "[w_ih.size + w_hh.size + 32 * hidden_size]"
    work:
      - {step: copy, sizes: 4 * hidden_size, times: "2"}
      - {step: product_wide, sizes: "[4 * hidden_size, x.shape[-1], 1, 4]", times: steps * batch}
      - {step: product_wide, sizes: "[4 * hidden_size, hidden_size, 1, 4]", times: steps * batch}
      - {step: rescale_wide, sizes: 4 * hidden_size, times: 2 * steps * batch}
      - {step: add_wide, sizes: 4 * hidden_size, times: steps * batch}
      - {step: curve_wide, sizes: hidden_size, times: 5 * steps * batch}
      - {step: rescale_wide, sizes: hidden_size, times: 6 * steps * batch}
      - {step: multiply_wide, sizes: hidden_size, times: 3 * steps * batch}
      - {step: add_wide, sizes: hidden_size, times: steps * batch}
      - {step: rescale, sizes: hidden_size, times: steps * batch}
  - operators: [GRUInt]
    loads: "[w_ih.size + w_hh.size + 24 * hidden_size]"
    work:
      - {step: product_wide, sizes: "[3 * hidden_size, x.shape[-1], 1, 4]", times: "prod(x.shape[:-1])"}
      - {step: product_wide, sizes: "[2 * hidden_size, hidden_size, 1, 4]", times: "prod(x.shape[:-1])"}
      - {step: product_wide, sizes: "[hidden_size, hidden_size, 1, 4]", times: "prod(x.shape[:-1])"}
      - {step: rescale_wide, sizes: 2 * hidden_size, times: "3 * prod(x.shape[:-1])"}
      - {step: add_wide, sizes: 2 * hidden_size, times: "prod(x.shape[:-1])"}
      - {step: add_wide, sizes: hidden_size, times: "3 * prod(x.shape[:-1])"}
      - {step: curve_wide, sizes: hidden_size, times: "3 * prod(x.shape[:-1])"}
      - {step: widen, sizes: hidden_size, times: "2 * prod(x.shape[:-1])"}
      - {step: multiply_wide, sizes: hidden_size, times: "2 * prod(x.shape[:-1])"}
      - {step: copy, sizes: hidden_size, times: "prod(x.shape[:-1])"}
  - operators: [BatchNorm2dInt]
    work:
      - {step: widen, sizes: "prod(x.shape[2:])", times: "prod(x.shape[:2])"}
      - {step: add_wide, sizes: "prod(x.shape[2:])", times: "prod(x.shape[:2])"}
  - operators: [LayerNormInt]
    loads: "[w.size, w.size]"
    work:
      - {step: total, sizes: w.size, times: x.size // w.size}
      - {step: total_wide, sizes: w.size, times: x.size // w.size}
      # The squares cost as much as the widening of the values and of the weights.
      - {step: widen, sizes: w.size, times: 3 * x.size // w.size}
      - {step: rescale_wide, sizes: w.size, times: 2 * x.size // w.size}
      - {step: add_wide, sizes: w.size, times: 2 * x.size // w.size}
      - {step: multiply_wide, sizes: w.size, times: x.size // w.size}
  - operators: [Relu]
    processor: 1800
    work:
      - {step: relu, sizes: x.size, when: x.item_bytes == 1}
      - {step: relu_wide, sizes: x.size, when: x.item_bytes > 1}
  - operators: [iqSigmoid, iqTanh]
    work:
      - {step: widen, sizes: x.size, when: x.item_bytes == 1}
      - {step: rescale_wide, sizes: x.size}
      - {step: curve_wide, sizes: x.size}
  - operators: [GluInt]
    work:
      - {step: transposition, sizes: "[rows, x.size // rows, 1]"}
      - {step: widen, sizes: x.size}
      - {step: rescale_wide, sizes: y.size, times: "2"}
      - {step: curve_wide, sizes: y.size}
      - {step: multiply_wide, sizes: y.size}
      - {step: transposition, sizes: "[y.size // rows, rows, 1]"}
  - operators: [SoftmaxInt]
    work:
      - {step: widen, sizes: x.size, when: x.item_bytes == 1}
      - {step: rescale_wide, sizes: x.size}
      - {step: softmax_wide, sizes: trailing, times: x.size // trailing}
      - {step: narrow, sizes: trailing, times: x.size // trailing}
  - operators: [LogSoftmaxInt]
    work:
      - {step: widen, sizes: "x.shape[-1]", times: "prod(x.shape[:-1])"}
      - {step: rescale_wide, sizes: "x.shape[-1]", times: "prod(x.shape[:-1])"}
      - {step: log_softmax_wide, sizes: "x.shape[-1]", times: "prod(x.shape[:-1])"}
      - {step: narrow, sizes: "x.shape[-1]", times: "prod(x.shape[:-1])"}
  - operators: [iqAdd, iqSub]
    processor: 1500
    work:
      - {step: rescale, sizes: y.size, when: scale_x != scale_o}
      - {step: rescale, sizes: y.size, when: scale_y != scale_o}
      - {step: add, sizes: 2 * y.size, when: x.item_bytes == 1}
      - {step: add_wide, sizes: 2 * y.size, when: x.item_bytes > 1}
  - operators: [iqMul]
    work:
      # A factor for each channel is first spread over the map.
      - {step: fill, sizes: pixels, when: gates_channels}
      - {step: product, sizes: "[x.shape[1], 1, pixels, 1]", when: gates_channels}
      - {step: multiply, sizes: y.size, when: x.item_bytes == 1}
      - {step: multiply_wide, sizes: y.size, when: x.item_bytes > 1}
  - operators: [iqDiv]
    work:
      - {step: rescale, sizes: y.size, when: by_scalar}
      - {step: divide_wide, sizes: y.size, when: not by_scalar}
  - operators: [Requant]
    work:
      - {step: rescale, sizes: x.size, when: x.item_bytes == 1}
      - {step: narrow, sizes: x.size, when: x.item_bytes > 1}
  - operators: [iqSum]
    work:
      - {step: total, sizes: x.size // y.size, times: y.size}
      - {step: narrow, sizes: y.size}
  - operators: [iqVar]
    work:
      - {step: total, sizes: x.size // y.size, times: y.size}
      - {step: total_wide, sizes: x.size // y.size, times: y.size}
  - {operators: [ArgMax, topN, topN2], work: [{step: maximum, sizes: "x.shape[-1]", times: "prod(x.shape[:-1])"}]}
  # The vendor counts each part as large as the first, and each row of a part as long as a row of the result.
  - operators: [iqCat]
    work:
      - {step: rescale, sizes: "parts[0].size", times: "len([scale for scale in input_scales if scale != scale_o])"}
      - {step: copy, sizes: "parts[0].size", times: len(parts), when: "prod(y.shape[:joined_axis]) == 1"}
      - step: copy
        sizes: prod(y.shape[joined_axis:])
        times: len(parts) * prod(y.shape[:joined_axis])
        when: prod(y.shape[:joined_axis]) > 1
  - operators: [Split]
    work:
      - step: copy
        sizes: prod(x.shape[axis:]) * x.item_bytes // len(outputs)
        times: len(outputs) * prod(x.shape[:axis])
  - operators: [Slice]
    work:
      - {step: copy, sizes: "prod(y.shape[axis:]) * y.item_bytes", times: "prod(y.shape[:axis])"}
  - operators: [Gather]
    loads: "[y.size * y.item_bytes] if x.constant else []"
    work:
      - {step: copy, sizes: y.size * y.item_bytes // indices.size, times: indices.size}
  - {operators: [Reshape, Squeeze, Unsqueeze], processor: 139, work: [{step: copy, sizes: x.size}]}
  - {operators: [Flatten, Tile, Expand], work: [{step: copy, sizes: y.size * y.item_bytes}]}
  - operators: [Transpose]
    work:
      # Where the last axis stays, whole rows are copied. Otherwise each plane is transposed.
      - {step: copy, sizes: "x.shape[-1] * x.item_bytes", times: "prod(x.shape[:-1])", when: "perm[-1] == x.rank - 1"}
      - step: transposition
        sizes: "[x.shape[perm[-1]], prod(x.shape[perm[-1] + 1:]), x.item_bytes]"
        times: prod(x.shape[:perm[-1]])
        when: perm[-1] < x.rank - 1
  - operators: [iqPad, Pad]
    work:
      # The channels are moved to the end, and each pixel is copied into the filled result.
      - {step: transposition, sizes: "[x.shape[1], prod(x.shape[2:]), 1]"}
      - {step: fill, sizes: y.size}
      - {step: copy, sizes: "x.shape[1]", times: "prod(x.shape[2:])"}
      - {step: transposition, sizes: "[prod(y.shape[2:]), y.shape[1], 1]"}
  - {operators: [Quant, Dequant], uncounted: the processor's conversions from and to real numbers}
