# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ConvTranspose2dInt
summary: Transposed 2-D convolution of a quantized feature map.
names: [QConvTranspose2d, QConvTransposeBN2d]
origin:
  torch: [nn.ConvTranspose2d, F.conv_transpose2d, ConvTransposeBN2d]
  onnx: [ConvTranspose]
quantized: true
inputs: [x, w, "bias?"]
outputs:
  y: {dtype: int_type(o_bits), scale: scale_o}
attributes:
  kernel_shape: ints
  strides: {type: ints, default: [1, 1], aliases: [stride]}
  pads: {type: ints, default: [0, 0, 0, 0]}
  dilations: {type: ints, default: [1, 1]}
  output_padding: {type: ints, default: [0, 0]}
  group: {type: int, default: 1}
  auto_pad: string
  output_shape: ints
  act_type: int
shape: conv_transpose
let:
  grouped: group != 1 and group != w.shape[0]
  layout_limit: limits.depthwise_layout_bytes if w.shape[:2] == [1, 1] else limits.band_bytes
  filter_bytes: align(w.shape[0], 8) * kernel_shape[0] * kernel_shape[1]
  arranged_bytes: align(w.shape[1], limits.out_channel_step) * filter_bytes
  weight_limit:
    value: max(limits.weight_bytes, options.threshold1)
    cases:
      - {platforms: [venus, venusa], since: "3.1.0", value: "min(limits.weight_bytes, options.threshold1)"}
  output_limit: max(limits.output_bytes, options.threshold2)
plans:
  # row_bytes, band_bytes, input_bytes, step_rows
  map_rows: >-
    input_rows(shape=x.shape, kernel=kernel_shape, strides=strides, channel_step=8, width_step=limits.row_step,
    limit=limits.band_bytes)
  # layout_row_bytes, layout_column_bytes
  orientation: >-
    layout_bands(shape=x.shape, kernel=kernel_shape, strides=strides, channel_step=limits.layout_channel_step,
    side_step=8)
  # fits_whole, pieces, piece_size
  division: >-
    output_pieces(splits=group == 1, rows_in=x.shape[2], out=y.shape, kernel_rows=kernel_shape[0], stride=strides[0],
    top_pad=pads[0], step_rows=step_rows, filter_bytes=filter_bytes, out_step=limits.out_channel_step,
    weight_limit=weight_limit, output_limit=output_limit)
memory:
  workspace:
    cases:
      - {platforms: [venusa], value: "0 if w.shared else min(y.size, limits.output_bytes)"}
      - {platforms: [venusa], since: "3.1.0", value: "0 if y.shared else min(y.bytes, limits.output_bytes)"}
  prefetched: true
  storage:
    w:
      bytes:
        value: arranged_bytes
        cases:
          - {since: "3.1.0", when: parameter_bits == 4, value: arranged_bytes // 2}
    bias: {bytes: 4 * bias.size}
example:
  sizes: {N: 1, C: 8, H: 8, W: 8, M: 8}
  inputs:
    x: int8[N, C, H, W]
    w: const int8[C, M // group, kernel_shape[0], kernel_shape[1]] ~ 7 if parameter_bits == 4 else 40
    bias: const int32[M]
  attributes:
    kernel_shape: [2, 2]
    strides: [2, 2]
    pads: [0, 0, 0, 0]
    dilations: [1, 1]
    output_padding: [0, 0]
    group: 1
    data_bits: 8
    parameter_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_w: 256
    scale_o: =x.scale
  per_platform: {venus: {options: "-m params:share-mem"}}
claims:
  - id: grouped
    thinker: ">=3.0.5,<3.1.0"
    when: grouped
    path: decomposition
    produces: [Split, ConvTranspose2dInt, iqCat]
    says: A grouped layer that is not depthwise becomes one transposed convolution per group.
    probe: {group: 2}
    sources:
      - {thinker: "3.0.10", file: tools/tpacker/graph_optimizer/op_divide.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_divide.py}
  - id: split
    when: "'split' in marks"
    path: decomposition
    produces: [ConvTranspose2dInt, iqCat]
    says: Above the thresholds it becomes transposed convolutions over ranges of its output channels.
    probe: {H: 32, W: 32, M: 24, options: --threshold2 65536}
  - id: direct
    path: end-to-end
    says: A dense transposed convolution has its own kernel.
conditions:
  - id: name
    thinker: <3.0.5
    holds: op_type != 'QConvTransposeBN2d'
    shows: []
    says: The packer knows the node as QConvTranspose2d, and not as QConvTransposeBN2d.
    advice: Rename the node's type to QConvTranspose2d; no retraining is needed.
    refusal: "{messages.unregistered}"
    probes: {accept: {op_type: QConvTranspose2d}, reject: {op_type: QConvTransposeBN2d}}
  - use: platform-quant
  - use: quant-mode
    cases: [{since: "3.1.0", one_of: [], probes: {reject: {quant_mode: null}}}]
  - use: attributes
  - use: input
    cases: [{platforms: [venusa], thinker: <3.1.0, dtype: [int8, int16]}]
  - use: weights
    probes: {reject: {w: "const int32[8, 8, 2, 2]"}}
  - use: bias
  - id: needs-bias
    thinker: <3.1.0
    before: split-outputs
    holds: bias is not None
    says: The layer must have a bias.
    advice: Use bias=True. A bias of zeros keeps the function.
    refusal: IndexError in ConvTranspose2dInt.py:pack_params
    probes: {reject: {bias: null}}
  - id: int32-bias
    thinker: <3.1.0
    holds: bias is None or bias.dtype != 'int16'
    shows: [bias.dtype]
    says: The bias must be int32; the packer accepts int16, and crashes as it widens it.
    advice: Quantize the bias to 32 bits. Widening the stored values keeps the function.
    refusal: ^TypeError in Tensor.py:nbytes
    probes: {reject: {bias: "const int16[M]"}}
  - id: group
    holds: group == 1
    says: Attribute group must be 1.
    advice: Use groups=1. Spreading the weights over a dense kernel with zeros keeps the function.
    refusal: Channel mismatch
    probes: {accept: {group: 1}, reject: {group: 2}}
    cases:
      - thinker: ">=3.0.5,<3.1.0"
        holds: group == 1 or grouped
        shows: [group, x.shape]
        says: The layer must not have a group for each input channel.
        refusal: Do not support depthwsie
        probes: {accept: {group: 4}, reject: {group: 8}}
      - {since: "3.1.0", refusal: only supports group=1}
  - id: kernel
    attribute: kernel_shape
    min: 1
    max: 5
    length: 2
    advice: Use a smaller kernel, followed by a convolution; needs retraining.
    refusal: Kernel width exceeds limit
    cases:
      - {platforms: [arcs, venusa], max: 12, probes: {given: {H: 13, W: 13}}}
      - platforms: [arcs, venusa]
        since: "3.1.0"
        probes: {given: {strides: [1, 1], M: 4}}
  - use: stride
  - use: kernel-covers-stride
  - id: dilation
    attribute: dilations
    one_of: [1]
    advice: Use a larger kernel without dilation.
    refusal: Dilations must be
  - use: padding
  - use: padding-within-kernel
  - id: weight-shape
    holds: w.shape[2:] == kernel_shape and w.shape[0] == x.shape[1]
    shows: [x.shape, w.shape]
    says: The weights must fit the kernel size and the input's channels.
    advice: Export the model again at this input size, without editing the file.
    refusal: Check fail
    probes: {reject: [{w: "const int8[4, 8, 2, 2]"}, {w: "const int8[8, 8, 2, 3]"}]}
  - id: map-size
    thinker: <3.1.0
    holds:
      - x.shape[2] + pads[0] + pads[2] >= kernel_shape[0]
      - x.shape[3] + pads[1] + pads[3] >= kernel_shape[1]
    says: The input plus the padding must be at least as large as the kernel.
    advice: Start from a larger map, made by a linear layer and a reshape.
    refusal: and weight.* do not match
    probes: {accept: [{H: 2}, {W: 2}], reject: [{H: 1}, {W: 1}]}
  - use: input-bits
    cases: [{platforms: [venusa], thinker: <3.1.0, one_of: [8, 16]}]
  - use: weight-bits
    cases:
      - {platforms: [venusa], thinker: <3.1.0, one_of: [4, 8, 16]}
      - platforms: [venus]
        since: "3.1.0"
        one_of: [8]
        refusal: int8 weights
        probes: {reject: {parameter_bits: 4}}
  - use: output-bits
    one_of: [8]
    refusal: just support output of int8
    cases:
      - {since: "3.0.10", one_of: [8, 16, 32], refusal: output bits must}
      - {platforms: [arcs], since: "3.0.10", one_of: [8, 32], refusal: ^AssertionError in .*infer_tensor$}
      - {platforms: [arcs, venusa], since: "3.1.0", one_of: [8], refusal: int8 output}
  - use: fixed-channels
    probes:
      given: {x: "int8[1, 't', 8, 8]"}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - use: input-scale
  - id: layout
    before: swap-layout
    holds: min(layout_row_bytes, layout_column_bytes) <= layout_limit
    says: A band of rows or of columns, with all its channels, must fit the layout limit.
    advice: Use fewer input channels, or a smaller map; needs retraining.
    channel_count_after: fewer input channels
    refusal: Unsupported data size configuration
    probes:
      given: {C: 128, M: 2, kernel_shape: [4, 4], W: 4}
      accept: {H: 4}
      reject: {H: 132, W: 132}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/layout_convert.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/layout_convert.py}
  - id: band
    before: split-outputs
    holds: band_bytes <= limits.band_bytes
    says: One band of input rows, with channels and width padded, must fit {limits.band_bytes} bytes.
    advice: Use a narrower map, or a multiple of 8 input channels; needs retraining.
    refusal: min h_in of ConvTranspose2dInt must not exceed limit
    probes:
      given: {C: 2, M: 2, H: 4, kernel_shape: [4, 4]}
      accept: {W: =limits.band_bytes // 32}
      reject: {W: =limits.band_bytes // 32 + 1}
    cases:
      - since: "3.1.0"
        probes: {only: neither, because: The input size is reached with it.}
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
      given: {C: 8, M: 2, H: 64, W: 64, kernel_shape: [4, 4], strides: [4, 4]}
      reject: {options: --threshold2 65536}
      platforms: [venus, venusa]
      because: On arcs a band's output is too small to reach the limit.
  - id: dynamic-width
    when: is_dynamic(y.shape[3])
    where: with a dynamic width
    before: split-outputs
    holds: prod(y.shape[1:]) <= output_limit and arranged_bytes <= weight_limit
    says: The output and the weights must fit their limits without a split.
    advice: Raise --threshold1 and --threshold2, or make time the height and not the width.
    refusal: TypeError in op_split.py
    probes:
      given: {H: 32, W: t, options: "-c t=8:32:8 --threshold2 65536"}
      accept: {M: 16}
      reject: [{M: 17}, {C: 128, M: 66, H: 4, options: "-c t=4:8:4 --threshold1 32768"}]
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}]
  - id: input-size
    platforms: [venus, arcs]
    graph: rewritten
    holds: input_bytes <= limits.band_bytes
    says: The whole input, with channels and width padded, must fit {limits.band_bytes} bytes.
    advice: Use a smaller map or fewer channels; needs retraining.
    channel_count_after: fewer channels
    refusal: Input size of deconv exceeds limit
    probes: {given: {W: 64, M: 2}, accept: {H: 128}, reject: {H: 129}}
    cases:
      - platforms: [arcs]
        refusal: ^AssertionError
        probes: {accept: {H: 32}, reject: {H: 33}}
      - {platforms: [arcs], thinker: <3.1.0, lifted: true}
  - id: weight-size
    platforms: [venus, arcs]
    graph: rewritten
    holds: arranged_bytes <= limits.weight_bytes
    says: The padded weights must fit {limits.weight_bytes} bytes.
    advice: Pass --threshold1 {limits.weight_bytes}, so that the layer is split.
    refusal: AssertionError in ConvTranspose2dInt.py:ConvTranspose2dInt_weight_rearrange
    probes: {given: {C: 128}, accept: {M: 64}, reject: {M: 65}}
    cases:
      - {platforms: [venus], since: "3.1.0", lifted: true}
      - platforms: [arcs]
        refusal: ^AssertionError
        probes: {given: {C: 64}, accept: {M: 32}, reject: {M: 33}}
      - {platforms: [arcs], thinker: <3.1.0, lifted: true}
  - id: placement
    platforms: [venus, arcs]
    graph: rewritten
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: Input and output must lie in shared memory.
    advice: Raise --threshold4, or name the tensors in -m.
    refusal: AssertionError in ConvTranspose2dInt.py:get_ConvTranspose2dInt_workspace
    probes:
      accept: {options: --threshold4 2048}
      reject: [{options: --threshold4 2047}, {options: "-m input:psram"}]
    cases:
      - platforms: [arcs]
        since: "3.1.0"
        holds: y.shared
        says: The output must lie in shared memory.
        probes: {reject: {options: --threshold4 2047}}
  - id: weight-placement
    platforms: [venus]
    graph: rewritten
    holds: w.shared
    shows: [w.memory]
    says: The weights must lie in shared memory.
    advice: Pass -m params:share-mem.
    refusal: AssertionError in ConvTranspose2dInt.py:get_ConvTranspose2dInt_workspace
    probes: {reject: {options: "-m params:psram"}}
  - id: strided-kernel
    platforms: [venusa]
    since: "3.1.0"
    holds: all(side <= 5 or step == 1 for side, step in zip(kernel_shape, strides))
    says: With a stride above 1, each side of the kernel must be at most 5.
    advice: Use a smaller kernel, followed by a convolution; needs retraining.
    refusal: ^AssertionError
    probes: {accept: {kernel_shape: [5, 5]}, reject: {kernel_shape: [6, 6]}}
  - id: output-padding-below-stride
    since: "3.1.0"
    holds: all(0 <= extra < step for extra, step in zip(output_padding, strides))
    says: Each output padding must be smaller than the stride.
    advice: Use less output_padding.
    refusal: ^AssertionError
    probes: {accept: {output_padding: [1, 1]}, reject: {output_padding: [2, 2]}}
  - use: dynamic-pieces
    probes:
      given:
        before: [{op: ConvTranspose2dInt, as: first, C: 128, M: 66, H: t, W: 2}]
        x: "@in"
        C: 128
        M: 66
        after: [{op: iqCat, parts: ["@last", "@first"]}]
      accept: {options: "-c t=4:4:1 --threshold1 32768"}
      reject: {options: "-c t=2:4:1 --threshold1 32768"}
  - use: single-sample
  - use: scale-shift
  - id: implied-padding
    holds: (auto_pad is None or auto_pad == 'NOTSET') and (output_shape is None or max(output_shape) == 0)
    says: The padding must be given as pads, not through auto_pad or output_shape.
    advice: Write the pads in numbers, as Linger does.
    refusal: in ConvTranspose2dInt.py:checkparams
    probes: {reject: [{auto_pad: SAME_UPPER}, {output_shape: [16, 16]}]}
  - id: output-padding-byte
    attribute: output_padding
    max: 255
    advice: Keep output_padding below the stride.
    refusal: ^OverflowError
    probes: {accept: {output_padding: [0, 1]}, reject: {output_padding: [0, 256]}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/ConvTranspose2dInt.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/ConvTranspose2dInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_split.py}
