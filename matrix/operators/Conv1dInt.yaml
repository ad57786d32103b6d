# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Conv1dInt
summary: 1-D convolution of a quantized sequence.
names: [QConv1d, QConvBN1d]
origin:
  torch: [nn.Conv1d, F.conv1d, ConvBN1d]
  onnx: [Conv]
quantized: true
inputs: [x, w, "bias?"]
outputs:
  y:
    dtype: int_type(o_bits)
    scale: scale_o
    # The packer drops the dilation.
    packer_shape: "[x.shape[0], w.shape[0], (x.shape[2] + pads[0] + pads[1] - kernel_shape[0]) // strides[0] + 1]"
attributes:
  kernel_shape: ints
  strides: {type: ints, default: [1], aliases: [stride]}
  pads: {type: ints, default: [0, 0]}
  dilations: {type: ints, default: [1]}
  group: {type: int, default: 1}
shape: conv
let:
  depthwise: group != 1 and group == w.shape[0]
  grouped: group != 1 and group != w.shape[0]
  layout_limit: limits.depthwise_layout_bytes if group == w.shape[0] and w.shape[1] == 1 else limits.band_bytes
  window_bytes: align(x.shape[1], limits.layout_channel_step) * 8 * kernel_shape[0]
  input_bytes: >-
    align(x.shape[1], limits.depthwise_in_step if depthwise else 8) * align(x.shape[2], limits.row_step * strides[0])
  input_limit: limits.depthwise_band_bytes if depthwise else limits.band_bytes
  filter_bytes: align(w.shape[1], 8) * kernel_shape[0]
  weight_limit:
    value: max(limits.weight_bytes, options.threshold1)
    cases:
      - {platforms: [venus], value: "min(limits.weight_bytes, options.threshold1)"}
  output_limit: max(limits.output_bytes, options.threshold2)
  # On venusa the number of pieces is worked out with the output limit in place of the weight limit.
  counted_limit:
    value: weight_limit
    cases:
      - {platforms: [venusa], value: output_limit}
  # The early releases arrange the weights for venusa as they do for arcs.
  arranged_bytes:
    value: align(w.shape[0], 2) * filter_bytes
    cases:
      - {since: "3.0.9", value: "align(w.shape[0], limits.out_channel_step) * filter_bytes"}
      - {when: depthwise, value: "align(w.shape[0], limits.depthwise_out_step) * kernel_shape[0]"}
      - since: "3.0.10"
        when: depthwise
        value: align(w.shape[0], limits.depthwise_out_step) * limits.depthwise_row_step * kernel_shape[0]
plans:
  # fits_whole, counted_channels, pieces, piece_size
  division: >-
    sequence_pieces(splits=group == 1, out=y.shape, filter_bytes=filter_bytes, out_step=limits.out_channel_step,
    weight_limit=weight_limit, counted_limit=counted_limit, output_limit=output_limit)
memory:
  workspace:
    cases:
      - {since: "3.1.0", when: not y.shared, value: y.bytes}
  prefetched: true
  storage:
    w:
      bytes:
        value: arranged_bytes
        cases:
          - {platforms: [arcs, venusa], when: parameter_bits == 4 and not depthwise, value: arranged_bytes // 2}
          - {since: "3.1.0", when: parameter_bits == 4, value: arranged_bytes // 2}
      stored_bytes:
        value: arranged_bytes
        cases:
          # Depthwise weights never reach the package.
          - {thinker: <3.0.10, when: depthwise, value: 0}
          - {platforms: [arcs, venusa], when: parameter_bits == 4, value: arranged_bytes // 2}
example:
  sizes: {N: 1, C: 8, L: 32, M: 8}
  inputs:
    x: int8[N, C, L]
    w: const int8[M, C // group, kernel_shape[0]] ~ 7 if parameter_bits == 4 else 40
    bias: const int32[M]
  attributes:
    kernel_shape: [3]
    strides: [1]
    pads: [1, 1]
    dilations: [1]
    group: 1
    data_bits: 8
    parameter_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_w: 256
    scale_o: =x.scale
claims:
  - id: grouped
    when: grouped
    path: decomposition
    produces: [Split, Conv1dInt, iqCat]
    says: A grouped convolution that is not depthwise becomes one convolution per group.
    probe: {group: 2}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_divide.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_divide.py}
  - id: split
    when: "'split' in marks"
    path: decomposition
    produces: [Conv1dInt, iqCat]
    says: Above the thresholds it becomes convolutions over ranges of its output channels.
    probe: {L: 1024, M: 72, options: --threshold2 65536}
  - id: direct
    path: end-to-end
    says: A dense convolution has its own kernel, and so has a depthwise one where it packs.
conditions:
  - id: name
    holds: op_type != 'QConvBN1d'
    shows: []
    says: >-
      The packer knows the node as QConv1d, and not under the name QConvBN1d that Linger gives it with a fused
      BatchNorm.
    advice: Rename the node's type to QConv1d; no retraining is needed.
    refusal: "{messages.unregistered}"
    probes: {accept: {op_type: QConv1d}, reject: {op_type: QConvBN1d}}
  - use: platform-quant
    thinker: ">=3.0.4"
  - use: quant-mode
  - use: attributes
  - use: input
    rank: 3
    advice: Feed it an 8-bit quantized sequence of batch, channels and time.
  - use: weights
  - use: bias
    dtype: [int32]
  - id: kernel
    attribute: kernel_shape
    min: 1
    max: 5
    length: 1
    advice: Stack smaller convolutions; needs retraining.
    alternative: Conv1dInt/direct
    refusal: kernel_w for Conv1dInt exceed limit
    cases: [{platforms: [arcs, venusa], max: 12}]
  - use: stride
    length: 1
    probes: {given: {kernel_shape: [5]}}
  - use: kernel-covers-stride
    probes:
      given: {strides: [2], pads: [0, 0]}
      accept: {kernel_shape: [2]}
      reject: {kernel_shape: [1]}
  - use: padding
    length: 2
    refusal: pad_left for Conv1dInt exceed limit
    probes: {given: {kernel_shape: [5]}}
    cases: [{platforms: [arcs, venusa], probes: {given: {kernel_shape: [12]}}}]
  - use: padding-within-kernel
    probes: {given: {}, accept: {pads: [3, 3]}, reject: {pads: [4, 4]}}
    cases: [{since: "3.1.0", probes: {accept: {pads: [2, 2]}, reject: {pads: [3, 3]}}}]
  - id: weight-shape
    holds:
      - w.shape[2:] == kernel_shape
      - w.shape[1] * group == x.shape[1]
      - not depthwise or w.shape[1] == 1
    shows: [x.shape, w.shape, group]
    says: The weights must fit the kernel size and the input's channels.
    advice: If an earlier finding changes a shape, mend that first. Else export again.
    refusal: Check fail|AssertionError in Conv1dInt.py:Conv1dInt_weight_rearrange
    probes: {reject: [{w: "const int8[8, 4, 3]"}, {w: "const int8[8, 8, 2]"}, {group: 8, C: 16}]}
  - id: depthwise
    platforms: [venus, arcs]
    thinker: <3.1.0
    before: split-outputs
    holds: not depthwise
    shows: [group]
    says: The convolution must not be depthwise; the packer crashes on it.
    advice: Use a depthwise Conv2d on a map of height 1; the weights carry over.
    alternative: Conv2dInt/direct
    refusal: AttributeError in Conv1dInt.py:pack_params|NameError in op_split.py:op_split
    probes: {reject: {group: 8}}
  - use: input-bits
    cases: [{platforms: [venusa], thinker: <3.1.0, one_of: [8, 16]}]
  - use: weight-bits
    cases:
      - {platforms: [venus], thinker: <3.0.10, one_of: [8]}
      - {platforms: [venusa], thinker: <3.1.0, one_of: [4, 8, 16]}
  - id: four-bit-weights
    platforms: [arcs, venusa]
    before: split-outputs
    holds: parameter_bits != 4 or depthwise or pieces > 1
    shows: [parameter_bits]
    says: Weights must not have 4 bits; the packer crashes as it counts operations.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    refusal: IndexError in Conv1dInt.py:flops_counter
    probes: {reject: {parameter_bits: 4}}
    cases: [{platforms: [arcs], since: "3.1.0", lifted: true}]
  - use: output-bits
    cases: [{platforms: [arcs], one_of: [8, 32]}]
  - use: fixed-channels
    probes:
      given: {x: "int8[1, 't', 32]"}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - use: input-scale
  - id: window
    before: swap-layout
    holds: window_bytes <= layout_limit
    says: Padded channels x 8 x kernel must fit the layout limit.
    advice: Use fewer input channels or a smaller kernel; needs retraining.
    channel_count_after: fewer input channels
    refusal: Number of axes exceeds input dimensions
    probes:
      given: {L: 4, M: 2, kernel_shape: [4]}
      accept: {C: =limits.band_bytes // 32}
      reject: {C: =limits.band_bytes // 32 + 1}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/layout_convert.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/layout_convert.py}
  - id: input-size
    before: split-outputs
    holds: input_bytes <= input_limit
    says: The whole input, with channels and length padded, must fit one step; it is never split along time.
    advice: Use a shorter sequence, or a Conv2d with time as the height; the weights carry over.
    alternative: Conv2dInt/direct
    refusal: input size of conv1dInt exceeds the size limit
    probes: {accept: {L: =limits.band_bytes // 8}, reject: {L: =limits.band_bytes // 8 + 1}}
  - id: piece
    when: group == 1
    before: split-outputs
    holds: fits_whole or (counted_channels > 0 and y.size != 0)
    shows: [filter_bytes, weight_limit, output_limit]
    says: The smallest piece, of {limits.out_channel_step} output channels, must fit the weight and output limits.
    advice: Raise --threshold1 and --threshold2, or use fewer input channels.
    channel_count_after: fewer input channels
    refusal: ZeroDivisionError in op_split.py:op_split
    probes:
      accept: {options: --threshold1 48}
      reject: {options: --threshold1 47}
      platforms: [venus]
      because: Elsewhere the thresholds cannot lower the limits, and the input size is reached first.
  - id: placement
    graph: rewritten
    holds: x.shared
    shows: [x.memory]
    says: The input must lie in shared memory.
    advice: Raise --threshold4, or name the tensor in -m.
    refusal: input of conv1d must be in share-memory
    probes: {accept: {options: --threshold4 256}, reject: {options: --threshold4 255}}
  - use: dynamic-pieces
    probes:
      given: {C: 16, M: 136, group: 2, L: t}
      accept: {options: "-c t=1024:1024:1 --threshold2 65536"}
      reject: {options: "-c t=8:1024:1 --threshold2 65536"}
  - use: single-sample
    platforms: [arcs, venusa]
  - use: scale-shift
    when: o_bits != 32 or target.family == 'venus'
  - use: shared-tensors
    platforms: [venusa]
  - id: no-dilation
    since: "3.1.0"
    attribute: dilations
    one_of: [1]
    advice: Use a larger kernel without dilation. Spreading the weights over it with zeros keeps the function.
    refusal: ^AssertionError
  - id: sequence-length
    since: "3.1.0"
    holds: x.shape[2] + pads[0] + pads[1] >= kernel_shape[0]
    says: The padded sequence must be as long as the kernel.
    advice: Use a longer sequence, or a smaller kernel.
    refusal: ^AssertionError
    probes: {given: {pads: [0, 0]}, accept: {L: 3}, reject: {L: 2}}
  - id: depthwise-weights
    since: "3.1.0"
    when: depthwise
    holds: arranged_bytes <= limits.weight_bytes
    says: The padded weights must fit {limits.weight_bytes} bytes; a depthwise convolution is never split.
    advice: Slice the channels into two depthwise layers and concatenate the results.
    probes: {only: neither, because: Other size limits are reached with it.}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Conv1dInt.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Conv1dInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_split.py}
