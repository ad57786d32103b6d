# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Conv2dInt
summary: 2-D convolution of a quantized feature map.
names: [QConv2d, QConvBN2d]
origin:
  torch: [nn.Conv2d, F.conv2d, ConvBN2d]
  onnx: [Conv]
quantized: true
inputs: [x, w, "bias?"]
outputs:
  y: {dtype: int_type(o_bits), scale: scale_o}
attributes:
  kernel_shape: ints
  strides: {type: ints, default: [1, 1], aliases: [stride]}
  pads: {type: ints, default: [0, 0, 0, 0]}
  dilations: {type: ints, default: [1, 1]}
  group: {type: int, default: 1}
  act_type: int
shape: conv
let:
  depthwise: group != 1 and group == w.shape[0]
  grouped: group != 1 and group != w.shape[0]
  area: kernel_shape[0] * kernel_shape[1]
  spans: "[(side - 1) * step + 1 for side, step in zip(kernel_shape, dilations)]"
  # Depthwise bands are sized as if there were no dilation.
  kernel_reach: kernel_shape[0] if depthwise else spans[0]
  staged_reach:
    value: kernel_reach
    cases:
      - {platforms: [arcs], since: "3.0.11", value: "spans[0]"}
      - {since: "3.1.0", value: "spans[0]"}
  layout_limit: limits.depthwise_layout_bytes if group == w.shape[0] and w.shape[1] == 1 else limits.band_bytes
  band_limit: limits.depthwise_band_bytes if depthwise else limits.band_bytes
  weight_limit:
    value: max(limits.weight_bytes, options.threshold1)
    cases:
      - {platforms: [venus], value: "min(limits.weight_bytes, options.threshold1)"}
  output_limit: max(limits.output_bytes, options.threshold2)
  # For the workspace, every platform pads the map alike.
  map_fits: align(x.shape[1], 8) * align(x.shape[3], 8 * strides[1]) * x.shape[2] <= band_limit
# The functions and their fields are described in lnnkb/records/kernels/.
plans:
  # filter_bytes, depthwise_bytes, arranged_bytes
  weights: >-
    padded_weights(shape=w.shape, kernel=kernel_shape, depthwise=depthwise, in_step=8, out_step=limits.out_channel_step,
    depthwise_steps=[limits.depthwise_out_step, limits.depthwise_row_step], limit=limits.weight_bytes)
  # row_bytes, band_bytes, step_rows
  map_rows: >-
    input_rows(shape=x.shape, kernel=kernel_shape, strides=strides, width_step=limits.row_step,
    channel_step=limits.depthwise_in_step if depthwise else 8, limit=band_limit)
  # layout_row_bytes, layout_column_bytes
  orientation: >-
    layout_bands(shape=x.shape, kernel=kernel_shape, strides=strides, channel_step=limits.layout_channel_step,
    side_step=8)
  # fits_whole, pieces, piece_size
  division: >-
    output_pieces(splits=group == 1, rows_in=x.shape[2], out=y.shape, kernel_rows=kernel_shape[0], stride=strides[0],
    top_pad=pads[0], step_rows=step_rows, filter_bytes=filter_bytes, out_step=limits.out_channel_step,
    weight_limit=weight_limit, output_limit=output_limit)
  # moves_padding. The packer measures channels and height where it means height and width.
  padding_move: moved_padding(sides=x.shape[1:3], kernel=kernel_shape, pads=pads)
  # input_map, output_map, band_input, band_output
  copies: >-
    equal_staging(shape=x.shape, out=y.shape, item_bytes=1 if depthwise else y.item_bytes, kernel_rows=kernel_shape[0],
    stride=strides[0], row_bytes=row_bytes, limit=band_limit)
  # step_output, staged_window
  staging: >-
    full_staging(shape=x.shape, out=y.shape, item_bytes=y.item_bytes, reach=staged_reach, stride=strides[0],
    step_rows=step_rows, word=4)
memory:
  workspace:
    value: y.bytes
    cases:
      - {platforms: [venusa], when: not map_fits, value: step_output}
      - platforms: [venusa]
        since: "3.1.0"
        when: depthwise
        value: step_output if x.shape[2] + pads[0] + pads[2] > step_rows else y.bytes
      - {platforms: [arcs], since: "3.0.11", value: "min(y.bytes, staged_window)"}
      # The others stage only an output that goes to PSRAM.
      - {when: y.shared, value: 0}
      - platforms: [venus]
        value: max(band_input, output_map) if x.shape[2] * x.shape[3] >= constants.large_map_pixels else 0
      - {platforms: [venus], since: "3.0.10", value: "max(band_input, band_output)"}
      - {platforms: [venus], when: depthwise, value: band_input + output_map}
      # The kernel of venus copies a map that lies in PSRAM, and each band of a map that exceeds one step.
      - {platforms: [venus], when: map_fits, value: (0 if x.shared else input_map) + (0 if y.shared else output_map)}
  prefetched: true
  storage:
    w:
      bytes:
        value: arranged_bytes
        cases:
          - {since: "3.1.0", when: parameter_bits == 4, value: arranged_bytes // 2}
      stored_bytes: arranged_bytes // 2 if parameter_bits == 4 else arranged_bytes
example:
  sizes: {N: 1, C: 8, H: 16, W: 16, M: 8}
  inputs:
    x: int8[N, C, H, W]
    w: const int8[M, C // group, kernel_shape[0], kernel_shape[1]] ~ 7 if parameter_bits == 4 else 40
    bias: const int32[M]
  attributes:
    kernel_shape: [3, 3]
    strides: [1, 1]
    pads: [1, 1, 1, 1]
    dilations: [1, 1]
    group: 1
    data_bits: 8
    parameter_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_w: 512
    scale_o: =x.scale
claims:
  - id: grouped
    when: grouped
    path: decomposition
    produces: [Split, Conv2dInt, iqCat]
    says: A grouped convolution that is not depthwise becomes one convolution per group.
    probe: {group: 2}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_divide.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_divide.py}
  - id: split
    when: "'split' in marks"
    path: decomposition
    produces: [Conv2dInt, iqCat]
    says: Above the thresholds it becomes convolutions over ranges of its output channels.
    probe: {C: 64, M: 72, options: --threshold1 32768}
  - id: direct
    path: end-to-end
    says: A dense or depthwise convolution has its own kernel.
conditions:
  - use: platform-quant
  - use: quant-mode
    cases: [{since: "3.1.0", one_of: [], probes: {reject: {quant_mode: null}}}]
  - use: attributes
  - use: input
  - use: weights
  - use: bias
  - id: kernel
    attribute: kernel_shape
    min: 1
    max: 5
    length: 2
    advice: Stack smaller convolutions, such as three 3x3 for one 7x7; needs retraining.
    alternative: Conv2dInt/direct
    refusal: Kernel width exceeds limit
    cases:
      - {platforms: [arcs, venusa], where: without dilation}
      - platforms: [arcs, venusa]
        when: dilations != [1, 1]
        where: with dilation
        max: 12
        advice: Stack smaller convolutions; needs retraining.
        probes: {given: {dilations: [2, 2], H: 32, W: 32}}
      - {platforms: [arcs, venusa], since: "3.0.12", max: 12}
      - {platforms: [arcs, venusa], since: "3.0.12", when: "dilations != [1, 1]", max: 5}
  - use: stride
  - use: kernel-covers-stride
  - id: dilation
    attribute: dilations
    one_of: [1]
    advice: Use a larger kernel without dilation. Spreading the weights over it with zeros keeps the function.
    refusal: Dilations must be
    cases:
      - platforms: [arcs, venusa]
        one_of: [1, 2, 4, 8]
        advice: Use a dilation that is a power of two; needs retraining.
        refusal: Dilation width exceeds limit
        probes: {given: {H: 32, W: 32}}
  - use: padding
    cases:
      - platforms: [arcs, venusa]
        thinker: <3.0.12
        probes: {given: {kernel_shape: [12, 12], dilations: [2, 2]}}
  - use: padding-within-kernel
  - id: weight-shape
    holds: w.shape[2:] == kernel_shape and w.shape[1] * group == x.shape[1]
    shows: [x.shape, w.shape, group]
    says: The weights must fit the kernel size and the input's channels.
    advice: Export the model again at this input size, without editing the file.
    refusal: Check fail
    probes: {reject: [{w: "const int8[8, 4, 3, 3]"}, {w: "const int8[8, 8, 3, 2]"}]}
  - id: depthwise-channels
    when: depthwise
    where: with as many groups as outputs
    before: split-outputs
    holds: w.shape[1] == 1
    says: Each group must have one input channel.
    advice: Make the layer depthwise, or dense; needs retraining.
    refusal: AssertionError in Conv2dInt.py:Conv2dInt_weight_rearrange
    probes: {given: {group: 8}, reject: {C: 16}}
  - id: map-size
    holds:
      - x.shape[3] + pads[0] + pads[2] >= kernel_shape[1]
      - x.shape[2] + pads[1] + pads[3] >= kernel_shape[0]
    says: The padded map must be as large as the kernel, and the packer adds each padding to the wrong side.
    advice: Use a larger map, or a smaller kernel.
    refusal: Input and weight size mismatch
    probes:
      given: {pads: [0, 0, 0, 0]}
      accept: [{W: 3}, {H: 3}]
      reject: [{W: 2}, {H: 2}, {W: 2, pads: [0, 1, 0, 1]}]
    cases:
      - since: "3.0.6"
        holds:
          - x.shape[2] + pads[0] + pads[2] >= kernel_shape[0]
          - x.shape[3] + pads[1] + pads[3] >= kernel_shape[1]
        says: The padded map must be as large as the kernel.
        probes: {accept: [{W: 3}, {H: 3}, {W: 2, pads: [0, 1, 0, 1]}], reject: [{W: 2}, {H: 2}]}
      - since: "3.1.0"
        holds: x.shape[2] + pads[0] + pads[2] >= spans[0] and x.shape[3] + pads[1] + pads[3] >= spans[1]
        says: The padded map must be as large as the dilated kernel.
  - use: input-bits
  - use: weight-bits
    cases: [{platforms: [venus], one_of: [8], probes: {reject: {parameter_bits: 4}}}]
  - use: four-bit-range
    probes:
      given: {parameter_bits: 4}
      reject: [{w: "const int8[8, 8, 3, 3] ~ 8"}, {w: "const int8[8, 8, 3, 3] ~ 9"}]
  - use: output-bits
    platforms: [venus, arcs, venusa]
    cases:
      - {platforms: [arcs], one_of: [8, 32]}
      - {platforms: [venus, venusa], since: "3.1.0", one_of: [8], refusal: int8 output}
  - use: fixed-channels
    probes:
      given: {x: "int8[1, 't', 16, 16]"}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - use: input-scale
  - id: stream
    thinker: <3.0.8
    when: options.isstream is not None and x.producer is not None
    where: with --isstream
    holds:
      - kernel_shape == [1, 1]
      - (pads[0] + pads[2] if options.isstream == 'split_h' else pads[1] + pads[3]) == 0
    says: Only a 1x1 convolution without padding can be streamed.
    advice: Use Conv1d behind an explicit causal pad, or pass the past frames in as part of the input.
    refusal: KeyError in op_replace.py:stream_convert
    probes:
      given: {options: --isstream split_h}
      accept: {kernel_shape: [1, 1], pads: [0, 0, 0, 0]}
      reject: {kernel_shape: [3, 3]}
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_replace.py}]
  - id: layout
    before: swap-layout
    holds: min(layout_row_bytes, layout_column_bytes) <= layout_limit
    says: A band of rows or of columns, with all its channels, must fit the layout limit.
    advice: Use fewer input channels, or a smaller map; needs retraining.
    channel_count_after: fewer input channels
    refusal: Unsupported data size configuration
    probes:
      given: {C: 64, M: 2, kernel_shape: [4, 4], strides: [4, 4], pads: [0, 0, 0, 0]}
      accept: {H: 4, W: =limits.band_bytes // 256 + 4}
      reject: {H: =limits.band_bytes // 256 + 4, W: =limits.band_bytes // 256 + 4}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/layout_convert.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/layout_convert.py}
  - id: band
    before: split-outputs
    holds: band_bytes <= band_limit
    says: One band of input rows, with channels and width padded, must fit the band limit.
    advice: Use a narrower map, or a multiple of 8 input channels; needs retraining.
    refusal: Splitting into the smallest in_h of Conv2d must not exceed limit
    probes:
      given: {C: 4, M: 2, H: 4, kernel_shape: [4, 4], pads: [0, 0, 0, 0]}
      accept: {W: =limits.band_bytes // 32}
      reject: {W: =limits.band_bytes // 32 + 1}
  - id: depthwise-weights
    platforms: [arcs, venusa]
    when: depthwise
    where: when depthwise
    before: split-outputs
    holds: depthwise_bytes <= limits.weight_bytes
    says: The padded weights must fit {limits.weight_bytes} bytes; a depthwise convolution is never split.
    advice: Slice the channels into two depthwise layers and concatenate the results.
    refusal: kernel size of Conv2dInt must be less than 8KB
    probes:
      given: {H: 1, W: 5, kernel_shape: [1, 5], pads: [0, 0, 0, 0]}
      accept: {C: 1632, M: 1632, group: 1632}
      reject: {C: 1633, M: 1633, group: 1633}
    cases:
      - platforms: [venusa]
        refusal: The aligned kernel_size should not exceed hardware constraints
        probes:
          given: {H: 1, W: 5, kernel_shape: [1, 5], pads: [0, 0, 0, 0], options: --threshold1 32768}
          accept: {C: 3272, M: 3272, group: 3272}
          reject: {C: 3273, M: 3273, group: 3273}
      - platforms: [venusa]
        thinker: <3.1.0
        holds: depthwise_bytes <= weight_limit
        says: The padded weights must fit {limits.weight_bytes} bytes, or --threshold1 if that is larger.
        advice: Raise --threshold1; a depthwise convolution is never split.
  - id: piece
    when: group == 1
    before: split-outputs
    holds: fits_whole or piece_size > 0
    shows: [filter_bytes, weight_limit, output_limit]
    says: The smallest piece, of {limits.out_channel_step} output channels, must fit the weight and output limits.
    advice: Raise --threshold1 and --threshold2, or use fewer input channels.
    channel_count_after: fewer input channels
    refusal: ZeroDivisionError in op_split.py:op_split
    probes:
      accept: {options: --threshold1 144}
      reject: {options: --threshold1 143}
      platforms: [venus]
      because: Elsewhere the thresholds cannot lower the limits, and Conv2dInt/filter is reached first.
  - id: filter
    platforms: [arcs, venusa]
    when: group == 1
    before: split-outputs
    holds: filter_bytes * limits.out_channel_step <= limits.weight_bytes
    says: The weights of {limits.out_channel_step} output channels must fit {limits.weight_bytes} bytes.
    advice: Use fewer input channels or a smaller kernel; needs retraining.
    channel_count_after: fewer input channels
    refusal: ZeroDivisionError in Conv2dInt.py:Conv2dInt_weight_rearrange
    probes:
      given: {H: 5, W: 5, M: 4, kernel_shape: [5, 5]}
      accept: {C: =limits.weight_bytes // limits.out_channel_step // 200 * 8}
      reject: {C: =limits.weight_bytes // limits.out_channel_step // 200 * 8 + 1}
  - id: dynamic-width
    when: group == 1 and is_dynamic(y.shape[3])
    where: with a dynamic width
    before: split-outputs
    holds:
      - prod(y.shape[1:]) <= output_limit
      - >-
        align(w.shape[0], limits.out_channel_step) * filter_bytes <= weight_limit
        or (row_bytes * x.shape[2] <= band_limit
        and (pieces == 1 or align(w.shape[0] // pieces, limits.out_channel_step) >= piece_size))
    shows: [y.shape, output_limit, weight_limit]
    says: The output must fit the output limit, and weights that are split must give equal pieces.
    advice: Make time the height and not the width, or export at a fixed size.
    refusal: TypeError in op_split.py
    probes:
      given: {H: 64, W: t, options: "-c t=8:64:8 --threshold2 65536"}
      accept: {M: 16}
      reject: [{M: 17}, {C: 64, M: 70, H: 4, options: "-c t=4:8:4 --threshold1 32768"}]
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}]
  - id: transposed-input
    platforms: [venus]
    when: x.layout == 'NCWH' and w.layout == 'NCHW'
    where: behind a Transpose of height and width
    before: place
    holds: kernel_shape[0] == kernel_shape[1]
    says: The kernel must be square, because the packer transposes the weights as well.
    advice: Move the transpose behind the convolution, and swap the kernel's axes.
    refusal: ValueError in Conv2dInt.py:Conv2dInt_weight_rearrange
    probes:
      given: {before: [{op: Transpose, perm: [0, 1, 3, 2]}]}
      reject: {kernel_shape: [3, 2]}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/layout_convert.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/layout_convert.py}
  - use: dynamic-pieces
    probes:
      given: {C: 128, M: 44, group: 2, H: t, W: 4, kernel_shape: [5, 5]}
      accept: {options: "-c t=8:8:1 --threshold1 8192"}
      reject: {options: "-c t=4:8:1 --threshold1 8192"}
  - use: single-sample
  - use: scale-shift
  - id: dilated-band
    platforms: [arcs, venusa]
    since: "3.0.11"
    when: dilations[0] > 1 and (depthwise or target.family == 'arcs')
    graph: rewritten
    holds: row_bytes * spans[0] <= band_limit
    says: The input rows that the dilated kernel spans must fit the band limit.
    advice: Use a narrower map, fewer channels or less dilation; needs retraining.
    channel_count_after: fewer channels
    refusal: ^AssertionError
    probes:
      given: {C: 8, group: 8, H: 20, dilations: [8, 1], pads: [0, 0, 0, 0]}
      reject: {W: 256}
    cases: [{platforms: [venusa], thinker: <3.1.0, lifted: true}]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Conv2dInt.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/arcs/Conv2dInt.py}
  - {thinker: "3.0.12", file: tools/tpacker/graph_analysis/ops/Conv2dInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/arcs/Conv2dInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Conv2dInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_split.py}
