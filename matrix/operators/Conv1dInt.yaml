# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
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
    - platforms: [venus]
      value: min(limits.weight_bytes, options.threshold1)
    - value: max(limits.weight_bytes, options.threshold1)
  output_limit: max(limits.output_bytes, options.threshold2)
  fits_whole: >-
    group != 1 or (align(w.shape[0], limits.out_channel_step) * filter_bytes <= weight_limit
    and w.shape[0] * y.shape[2] <= output_limit)
  fitting_channels: align_down(min(weight_limit // filter_bytes, output_limit // y.shape[2]), limits.out_channel_step)
  # On venusa the number of pieces is worked out with the output limit in place of the weight limit.
  counted_channels:
    - platforms: [venusa]
      value: align_down(output_limit // max(filter_bytes, y.shape[2]), limits.out_channel_step)
    - value: fitting_channels
  pieces: 1 if fits_whole or counted_channels == 0 else ceil_div(w.shape[0], counted_channels)
  piece_size: max(fitting_channels, align(w.shape[0] // pieces, limits.out_channel_step))
  arranged_bytes:
    - platforms: [venusa]
      thinker: ">=3.0.14"
      value: align(w.shape[0], 8) * 2 * kernel_shape[0] if depthwise else align(w.shape[0], 4) * filter_bytes
    - value: >-
        align(w.shape[0], limits.depthwise_out_step) * kernel_shape[0] if depthwise
        else align(w.shape[0], 2) * filter_bytes
memory:
  workspace:
    - thinker: ">=3.0.14"
      when: not y.shared
      value: y.bytes
  prefetched: true
  storage:
    w:
      bytes:
        - thinker: ">=3.0.14"
          when: parameter_bits == 4
          value: arranged_bytes // 2
        - value: arranged_bytes // 2 if parameter_bits == 4 and not depthwise else arranged_bytes
      stored_bytes:
        - thinker: ">=3.0.14"
          when: parameter_bits != 4
          value: arranged_bytes
        - when: parameter_bits == 4
          value: arranged_bytes // 2
        # Depthwise weights never reach the package.
        - value: 0 if depthwise else arranged_bytes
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
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_divide.py}]
  - id: split
    when: "'split' in marks"
    path: decomposition
    produces: [Conv1dInt, iqCat]
    says: Above the thresholds it becomes convolutions over ranges of its output channels.
    probe: {L: 1024, M: 72, options: --threshold2 65536}
  - id: direct
    path: end-to-end
    says: A dense convolution has its own kernel.
conditions:
  - id: name
    holds: op_type != 'QConvBN1d'
    shows: []
    says: >-
      The packer knows the node as QConv1d, and not under the name QConvBN1d that Linger gives it with a fused
      BatchNorm.
    advice: Rename the node's type to QConv1d; no retraining is needed.
    refusal: AttributeError in Graph.py:init_tensor
    probes: {accept: {op_type: QConv1d}, reject: {op_type: QConvBN1d}}
  - use: platform-quant
  - id: platform-quant
    use: some-rounding
  - use: quant-mode
  - use: attributes
  - use: input
    rank: 3
    advice: Feed it an 8-bit quantized sequence of batch, channels and time.
  - use: weights
  - use: bias
    dtype: [int32]
  - id: kernel
    platforms: [venus]
    attribute: kernel_shape
    min: 1
    max: 5
    length: 1
    advice: Stack smaller convolutions; needs retraining.
    alternative: Conv1dInt/direct
    refusal: kernel_w for Conv1dInt exceed limit
  - id: kernel
    platforms: [arcs, venusa]
    attribute: kernel_shape
    min: 1
    max: 12
    length: 1
    advice: Stack smaller convolutions; needs retraining.
    alternative: Conv1dInt/direct
    refusal: kernel_w for Conv1dInt exceed limit
  - use: stride
    length: 1
    probes: {given: {kernel_shape: [5]}}
  - use: kernel-covers-stride
    probes:
      given: {strides: [2], pads: [0, 0]}
      accept: {kernel_shape: [2]}
      reject: {kernel_shape: [1]}
  - id: padding
    platforms: [venus]
    attribute: pads
    min: 0
    max: 4
    length: 2
    advice: Use less padding.
    refusal: pad_left for Conv1dInt exceed limit
    probes: {given: {kernel_shape: [5]}}
  - id: padding
    platforms: [arcs, venusa]
    attribute: pads
    min: 0
    max: 11
    length: 2
    advice: Use less padding.
    refusal: pad_left for Conv1dInt exceed limit
    probes: {given: {kernel_shape: [12]}}
  - use: padding-within-kernel
    thinker: <3.0.14
    probes: {given: {}, accept: {pads: [3, 3]}, reject: {pads: [4, 4]}}
  - id: padding-within-kernel
    use: padding-below-kernel
    probes: {given: {}, accept: {pads: [2, 2]}, reject: {pads: [3, 3]}}
  - id: weight-shape
    holds: >-
      w.shape[2:] == kernel_shape and w.shape[1] * group == x.shape[1] and (not grouped or w.shape[0] % group == 0)
      and (not depthwise or w.shape[1] == 1)
    shows: [x.shape, w.shape, group]
    says: The weights must fit the kernel size and the input's channels.
    advice: If an earlier finding changes a shape, mend that first. Else export again.
    refusal: Check fail
    probes: {reject: {w: "const int8[8, 4, 3]"}}
  - id: depthwise
    platforms: [venus, arcs]
    thinker: <3.0.14
    before: split-outputs
    holds: not depthwise
    shows: [group]
    says: The convolution must not be depthwise; the packer crashes on it.
    advice: Use a depthwise Conv2d on a map of height 1; the weights carry over.
    alternative: Conv2dInt/direct
    refusal: AttributeError in Conv1dInt.py:pack_params|NameError in op_split.py:op_split
    probes: {reject: {group: 8}}
  - use: input-bits
    platforms: [venus, arcs]
  - use: input-bits
    platforms: [venusa]
    thinker: <3.0.14
    one_of: [8, 16]
  - use: input-bits
    platforms: [venusa]
    thinker: ">=3.0.14"
  - use: weight-bits
    platforms: [venus]
    thinker: <3.0.14
    one_of: [8]
  - use: weight-bits
    platforms: [arcs]
  - use: weight-bits
    platforms: [venusa]
    thinker: <3.0.14
    one_of: [4, 8, 16]
  - use: weight-bits
    platforms: [venus]
    thinker: ">=3.0.14"
  - use: weight-bits
    platforms: [venusa]
    thinker: ">=3.0.14"
  - id: four-bit-weights
    platforms: [arcs, venusa]
    thinker: <3.0.14
    before: split-outputs
    holds: parameter_bits != 4 or depthwise or pieces > 1
    shows: [parameter_bits]
    says: Weights must not have 4 bits; the packer crashes as it counts operations.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    refusal: IndexError in Conv1dInt.py:flops_counter
    probes: {reject: {parameter_bits: 4}}
  - id: four-bit-weights
    platforms: [venusa]
    thinker: ">=3.0.14"
    before: split-outputs
    holds: parameter_bits != 4 or depthwise or pieces > 1
    shows: [parameter_bits]
    says: Weights must not have 4 bits; the packer crashes as it counts operations.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    refusal: IndexError in Conv1dInt.py:flops_counter
    probes: {reject: {parameter_bits: 4}}
  - use: output-bits
    platforms: [venus, venusa]
  - use: output-bits
    platforms: [arcs]
    one_of: [8, 32]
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
    refusal: Number of axes exceeds input dimensions
    probes:
      given: {L: 4, M: 2, kernel_shape: [4]}
      accept: {C: =limits.band_bytes // 32}
      reject: {C: =limits.band_bytes // 32 + 1}
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_optimizer/layout_convert.py}]
  - id: input-size
    before: split-outputs
    holds: input_bytes <= input_limit
    says: The whole input, with channels and length padded, must fit one step; it is never split along time.
    advice: Use a shorter sequence, or a Conv2d with time as the height; the weights carry over.
    alternative: Conv2dInt/direct
    refusal: input size of conv1dInt exceeds the size limit
    probes: {accept: {L: =limits.band_bytes // 8}, reject: {L: =limits.band_bytes // 8 + 1}}
  - id: piece
    before: split-outputs
    holds: fits_whole or counted_channels > 0
    shows: [filter_bytes, weight_limit, output_limit]
    says: The smallest piece, of {limits.out_channel_step} output channels, must fit the weight and output limits.
    advice: Raise --threshold1 and --threshold2, or use fewer input channels.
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
  - use: single-sample
    platforms: [arcs, venusa]
  - use: scale-shift
    when: o_bits != 32 or target.family == 'venus'
  - use: shared-tensors
    platforms: [venusa]
  - id: no-dilation
    thinker: ">=3.0.14"
    attribute: dilations
    one_of: [1]
    advice: Use a larger kernel without dilation. Spreading the weights over it with zeros keeps the function.
    refusal: ^AssertionError
  - id: sequence-length
    thinker: ">=3.0.14"
    holds: x.shape[2] + pads[0] + pads[1] >= kernel_shape[0]
    says: The padded sequence must be as long as the kernel.
    advice: Use a longer sequence, or a smaller kernel.
    refusal: ^AssertionError
    probes: {given: {pads: [0, 0]}, accept: {L: 3}, reject: {L: 2}}
  - id: depthwise-weights
    platforms: [venus, arcs, venusa]
    thinker: ">=3.0.14"
    when: depthwise
    holds: arranged_bytes <= limits.weight_bytes
    says: The padded weights must fit {limits.weight_bytes} bytes; a depthwise convolution is never split.
    advice: Slice the channels into two depthwise layers and concatenate the results.
    probes: {only: neither, because: Other size limits are reached with it.}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Conv1dInt.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/Conv1dInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_optimizer/op_split.py}
