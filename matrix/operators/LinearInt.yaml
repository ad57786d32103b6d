# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: LinearInt
summary: Fully connected layer on the last axis of a quantized tensor.
names: [QLinear]
origin:
  torch: [nn.Linear, F.linear]
  onnx: [Gemm]
quantized: true
inputs: [x, w, "bias?"]
outputs:
  y:
    dtype: int_type(o_bits)
    scale: scale_o
    packer_shape:
      cases:
        - {when: x.rank > 4, value: "x.shape[:2] + w.shape[:1]"}
        - {thinker: <3.1.0, when: x.rank == 4, value: x.shape}
shape: linear
let:
  rows: prod(x.shape[:-1])
  row_bytes: align(w.shape[1], 8)
  # A layer with more bytes of weights is split over its outputs.
  weight_limit:
    value: max(limits.linear_weight_bytes // w.item_bytes, options.threshold3)
    cases:
      - {platforms: [mars, venusa], since: "3.0.10", value: limits.linear_weight_bytes // w.item_bytes}
  aligned_pieces:
    value: true
    cases:
      - {platforms: [mars, venusa], since: "3.0.10", value: false}
  # Into how many ranges the packer cuts the input's rows, and along which axis.
  row_pieces:
    value: 1
    cases:
      - platforms: [venusa]
        since: "3.0.10"
        value: >-
          linear_row_pieces(rows=rows, features=w.shape[1], row_step=4, feature_step=8,
          limit=max(limits.linear_weight_bytes // w.item_bytes, options.threshold3))
  row_axis: 0 if x.rank == 2 else 1
  # On venus the kernel multiplies some rows at a time, and copies those that lie in PSRAM.
  part_rows:
    cases:
      - platforms: [venus]
        value: rows_per_product(rows=rows, row_bytes=row_bytes, limit=limits.matrix_left_bytes, step=4)
  staging_bytes: >-
    product_staging(rows=part_rows, inner=w.shape[1], columns=w.shape[0], input_shared=x.shared, output_shared=y.shared)
  venus_workspace:
    value: (0 if bias is None else y.bytes * bias.item_bytes) + staging_bytes
    cases:
      - since: "3.1.0"
        value: >-
          aligned_staging(rows=part_rows, inner=w.shape[1], columns=w.shape[0], input_shared=x.shared,
          output_shared=y.shared, biased=bias is not None)
  # On venusa the kernel transposes its input, multiplies, and transposes the result back.
  results: rows * w.shape[0]
  result_bytes: results * y.item_bytes
  # Whether the padded result is too large to be transposed in one step.
  results_in_parts:
    value: align(w.shape[0], 4) * align(rows, 8) > constants.operand_bytes
    cases:
      - since: "3.0.8"
        when: o_bits == 16 or x.dtype == 'int16'
        value: align(w.shape[0], 4) * align(rows, 4) > constants.operand_bytes
      - since: "3.0.10"
        when: x.dtype == 'int32' and o_bits == 8
        value: align(w.shape[0], 2) * align(rows, 4) > constants.operand_bytes
      - since: "3.0.8"
        when: o_bits == 32
        value: align(w.shape[0], 2) * align(rows, 4) > constants.wide_result_values
  # The room for the transposed input.
  source_bytes:
    value: x.size * y.item_bytes
    cases:
      - {since: "3.0.9", when: o_bits == 32, value: x.size * x.item_bytes}
      - since: "3.0.10"
        when: x.dtype != 'int8' or w.dtype == 'int32'
        value: x.size * max(x.item_bytes, w.item_bytes)
      - {thinker: <3.0.8, value: "align(x.size, y.item_bytes)"}
  venusa_scratch: >-
    transposed_staging(source=source_bytes, result=result_bytes, in_parts=results_in_parts, output_shared=y.shared,
    widened=2 * x.size if w.item_bytes > x.item_bytes else 0)
  input_in_parts: align(rows, 4) * row_bytes > constants.operand_bytes
  venusa_workspace:
    value: max(x.bytes * w.item_bytes, y.bytes if input_in_parts else 0)
    cases:
      - {since: "3.0.7", value: 2 * result_bytes if results_in_parts else venusa_scratch}
      - {since: "3.0.7", when: y.shared, value: venusa_scratch if results_in_parts else 0}
      - {since: "3.0.8", value: venusa_scratch}
      - since: "3.0.10"
        when: x.dtype == 'int32' and o_bits != 32
        value: 0 if o_bits == 16 else venusa_scratch + (6 * w.size if w.dtype == 'int8' else 0)
      - since: "3.0.10"
        when: x.dtype == 'int8' and o_bits == 8
        value: >-
          copied_staging(source=x.size, result=results, in_parts=results_in_parts, input_shared=x.shared,
          output_shared=y.shared)
      - {since: "3.1.0", value: "max(venusa_scratch, 0 if x.shared else 2 * x.size * x.item_bytes)"}
plans:
  output_split: >-
    linear_pieces(outputs=w.shape[0], row_bytes=row_bytes, limit=weight_limit, step=limits.linear_step,
    aligned=aligned_pieces)
memory:
  workspace:
    value: venusa_workspace
    cases:
      - {platforms: [arcs], value: x.bytes + y.bytes}
      - {platforms: [venus], value: venus_workspace}
  prefetched: true
  storage:
    w:
      bytes:
        value: w.bytes
        cases:
          - {since: "3.1.0", when: parameter_bits == 4, value: w.size // 2}
      stored_bytes:
        cases:
          - {platforms: [arcs, venusa], when: parameter_bits == 4, value: "w.shape[0] * ceil_div(w.shape[1], 2)"}
example:
  sizes: {R: 1, K: 32, M: 16}
  inputs:
    x: int8[R, K]
    w: const int8[M, K] ~ 7 if parameter_bits == 4 else 40
    bias: const int32[M]
  attributes: {data_bits: 8, parameter_bits: 8, o_bits: 8, scale_x: =x.scale, scale_w: 256, scale_o: =x.scale}
claims:
  - id: broken-check
    thinker: ==3.0.6
    path: definition-only
    says: This release packs no linear layer.
    effect: Its check of the weights' dtype raises a TypeError.
    advice: Use Thinker 3.0.7 or later.
    refusal: TypeError in LinearInt.py:infer_tensor
    probes: {platforms: [venus, arcs, venusa], because: On mars the attributes are refused first.}
  - id: split
    thinker: "!=3.0.6"
    when: "'split' in marks"
    path: decomposition
    produces: [LinearInt, iqCat, topN, topN2]
    says: Above --threshold3 it becomes linear layers over ranges of its outputs.
    probe: {K: 512, M: 200, options: --threshold3 65536}
    cases:
      - platforms: [venusa]
        since: "3.0.10"
        produces: [LinearInt, Split, iqCat, topN, topN2]
        says: >-
          With more than {limits.linear_weight_bytes} bytes of weights it becomes linear layers over ranges of its
          outputs, and with an input above --threshold3 over ranges of its rows.
  - id: direct
    thinker: "!=3.0.6"
    path: end-to-end
    says: A linear layer has its own kernel.
conditions:
  - use: platform-quant
    thinker: "!=3.0.6,<3.1.0"
  - id: platform-quant
    use: some-rounding
  - use: quant-mode
    thinker: "!=3.0.6"
  - id: attributes
    thinker: "!=3.0.6"
    requires: [data_bits, parameter_bits]
    advice: Write each attribute out, as Linger does.
    refusal: Missing required attribute
  - id: input
    thinker: "!=3.0.6"
    consequence: true
    holds: x.dtype == 'int8'
    says: The input must be int8.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: Input must be of type int8
    probes: {reject: {x: "int16[1, 32]"}}
    cases:
      - platforms: [venusa]
        since: "3.0.9"
        holds: x.dtype in ['int8', 'int32']
        says: The input must be int8 or int32.
      - {since: "3.1.0", refusal: int8}
      - platforms: [venusa]
        since: "3.0.14"
        holds: "[x.dtype, w.dtype] in [['int16', 'int16']] or all(part.dtype in ['int8', 'int32'] for part in [x, w])"
        says: Input and weights must both be int16, or each be int8 or int32.
        advice: Give activations and weights the same bits; needs retraining.
        refusal: ^AssertionError
        probes: {reject: {x: "int16[1, 32]", data_bits: 16}}
  - id: input-rank
    holds: x.rank >= 2
    says: The input must have at least two dimensions.
    advice: Keep the batch axis.
    refusal: IndexError in LinearInt.py:infer_tensor
    probes: {reject: {x: "int8[32]"}}
    cases:
      - since: "3.1.0"
        holds: 1 <= x.rank <= (3 if target.family == 'venus' else 4)
        shows: [x.rank]
        says: The input may have four dimensions at most, and on venus three.
        advice: Merge the leading axes before the layer.
        refusal: ^AssertionError
        probes: {accept: {x: "int8[32]"}, reject: {x: "int8[1, 1, 1, 1, 32]"}}
  - use: weights
    platforms: [venus, arcs, venusa]
    refusal: Weight must be of type
    cases:
      - {platforms: [venusa], thinker: <3.0.7, dtype: [int8, int32]}
      - platforms: [venusa]
        thinker: ==3.0.9
        when: x.dtype == 'int32'
        dtype: [int32]
        probes: {given: {x: "int32[1, 32]", o_bits: 32}}
      - platforms: [venus, arcs]
        since: "3.0.10"
        refusal: AssertionError in op_split.py|in LinearInt.py:get_workspace
      - {platforms: [venusa], since: "3.0.10", dtype: [int8, int32]}
      - {platforms: [venusa], since: "3.1.0", dtype: [int8, int16, int32]}
  - id: weight-shape
    holds: w.rank == 2 and w.shape[1] == x.shape[-1]
    shows: [x.shape, w.shape]
    says: The weights must fit the input's last axis.
    advice: Export the model again at this input size, without editing the file.
    refusal: x_w:.* and w_shape
    probes: {reject: {w: "const int8[16, 24]"}, guards: [w.rank == 2]}
  - id: fixed-features
    before: split-outputs
    holds: not is_dynamic(x.shape[-1])
    shows: [x.shape]
    says: The last axis must not be dynamic.
    advice: Pool over the dynamic axis before the layer, or export at a fixed size.
    refusal: AssertionError in op_split.py:op_split
    probes:
      given: {x: "int8[1, 't']"}
      accept: {options: "-c t=32:32:1"}
      reject: {options: "-c t=16:32:4"}
  - id: fixed-rows
    platforms: [venusa]
    since: "3.0.10"
    before: split-rows
    holds: not is_dynamic(rows)
    shows: [x.shape]
    says: The number of rows must not be dynamic.
    effect: The packer cannot decide whether to split them.
    advice: Export at a fixed size, or use a 1x1 convolution along the dynamic axis; the weights carry over.
    alternative: Conv2dInt/direct
    refusal: cannot determine truth value of Relational
    probes:
      given: {x: "int8[1, 't', 32]"}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=8:64:8"}
    sources: [{thinker: "3.0.10", file: tools/tpacker/graph_optimizer/op_split.py}]
  - use: four-bit-range
    probes:
      given: {parameter_bits: 4}
      reject: [{w: "const int8[16, 32] ~ 8"}, {K: 2, M: 2, w: "int8[2, 2] = [-9, 0, 1, 2]"}]
  - id: single-weight
    platforms: [arcs, venusa]
    thinker: "!=3.0.6,<3.1.0"
    when: parameter_bits == 4
    holds: w.size > 1
    shows: [w.shape]
    says: A layer with 4-bit weights must have more than one.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    refusal: IndexError in utils.py:combine4bit_8bit
    probes: {given: {parameter_bits: 4, M: 1}, accept: {K: 2}, reject: {K: 1}}
  - use: output-bits
    cases:
      - {platforms: [arcs], since: "3.1.0", one_of: [8, 32], refusal: int8 or int32 output}
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - use: input-scale
  - id: piece
    before: split-outputs
    holds: most_outputs > 0
    shows: [row_bytes, weight_limit]
    says: The weights of {limits.linear_step} outputs must fit the split limit.
    effect: The packer never finishes.
    advice: Raise --threshold3, or use fewer input features.
    refusal: timeout
    probes:
      given: {M: 8, options: --threshold3 65536}
      accept: {K: =65536 // limits.linear_step}
      reject: {K: =65536 // limits.linear_step + 1}
    cases:
      - platforms: [venusa]
        since: "3.0.10"
        says: The weights of {limits.linear_step} outputs must fit {limits.linear_weight_bytes} bytes.
        advice: Pool before the layer, to have fewer input features; needs retraining.
      - platforms: [venus]
        since: "3.1.0"
        probes:
          given: {}
          accept: {options: --threshold3 128}
          reject: {options: --threshold3 127}
  - id: features
    platforms: [venus]
    before: split-outputs
    holds: 4 * row_bytes <= limits.matrix_left_bytes
    shows: ["w.shape[1]"]
    says: Four padded input rows must fit {limits.matrix_left_bytes} bytes.
    effect: The packer never finishes.
    advice: Pool before the layer, to have fewer input features; needs retraining.
    refusal: timeout
    probes:
      given: {M: 4}
      accept: {K: =limits.matrix_left_bytes // 4}
      reject: {K: =limits.matrix_left_bytes // 4 + 1}
    cases:
      - since: "3.1.0"
        holds: 4 * row_bytes <= limits.matrix_right_bytes
        says: The padded weights of four outputs must fit {limits.matrix_right_bytes} bytes.
        effect: ""
        refusal: column-split limit
        probes: {accept: {K: 8192}, reject: {K: 8193}}
  - id: wide-input
    platforms: [venusa]
    thinker: ==3.0.14
    violation: unknown
    holds: x.dtype != 'int16'
    says: The workspace of a 16-bit input is not recorded.
  - id: widest-operands
    platforms: [venusa]
    since: "3.1.0"
    violation: unknown
    holds: x.dtype != 'int32' and w.dtype != 'int32'
    says: The output widths and the workspace of 32-bit operands are not recorded.
  - id: stated-bits
    since: "3.1.0"
    holds: data_bits == 8 * x.item_bytes and parameter_bits in [4, 8 * w.item_bytes]
    says: Attributes data_bits and parameter_bits must fit the dtypes of input and weights.
    advice: Export again.
    refusal: ^AssertionError
    probes: {reject: {data_bits: 16}}
  - id: narrow-weights
    since: "3.1.0"
    when: parameter_bits == 4
    holds: x.shape[-1] % 2 == 0 and o_bits == 8 and x.dtype == 'int8'
    shows: [x.shape, o_bits]
    says: 4-bit weights need an even number of features, and 8-bit input and output.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    refusal: ^AssertionError
    probes: {reject: {parameter_bits: 4, K: 31}}
    cases:
      - {platforms: [venus], holds: "False", says: The weights must have 8 bits., refusal: int8 weights}
  - use: bias
    platforms: [arcs, venusa]
    since: "3.1.0"
    dtype: [int32]
    refusal: int32 bias
  - use: scale-shift
    when: o_bits == 8 or target.family == 'venus'
  - id: wide-result
    platforms: [venus]
    since: "3.1.0"
    when: o_bits != 8
    graph: rewritten
    holds: y.shared and part_rows == rows
    says: >-
      A 16- or 32-bit output must lie in shared memory, and the padded input must fit {limits.matrix_left_bytes} bytes.
    advice: Raise --threshold4, or use an 8-bit output.
    refusal: ^AssertionError
    probes: {given: {o_bits: 32}, reject: {options: "-m subject.out:psram"}}
  - id: row-split
    platforms: [venusa]
    since: "3.0.10"
    before: split-rows
    holds: row_pieces <= 8 and row_pieces <= x.shape[row_axis]
    shows: [row_pieces, x.shape]
    says: >-
      An input above --threshold3 must split into at most 8 parts.
      It is split along its second axis, or along the first if it is a matrix.
    advice: Raise --threshold3.
    refusal: LinearInt input channel
    probes:
      given: {K: 512, M: 8, options: --threshold3 65536 --threshold4 8192}
      accept: [{R: 1024}, {x: "int8[65, 2, K]"}]
      reject: [{R: 1025}, {x: "int8[130, 1, K]"}]
    sources: [{thinker: "3.0.10", file: tools/tpacker/graph_optimizer/op_split.py}]
  - id: ranked-rows
    platforms: [venusa]
    since: "3.0.10"
    before: split-rows
    violation: unknown
    holds: row_pieces == 1 or pieces == 1 or y.consumers != ['ArgMax']
    says: A layer that is split over both rows and outputs ahead of an ArgMax is not modelled.
    advice: Raise --threshold3.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LinearInt.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.0.10", file: tools/tpacker/graph_analysis/ops/LinearInt.py}
  - {thinker: "3.0.10", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/LinearInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/LinearInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_split.py}
