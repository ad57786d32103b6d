# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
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
      - thinker: <3.0.14
        when: x.rank == 4
        value: x.shape
      - when: x.rank > 4
        value: x.shape[:2] + w.shape[:1]
shape: linear
let:
  rows: prod(x.shape[:-1])
  row_bytes: align(w.shape[1], 8)
  weight_limit:
    - platforms: [venusa]
      thinker: ">=3.0.14"
      value: limits.linear_weight_bytes // w.item_bytes
    - value: max(limits.linear_weight_bytes, options.threshold3)
  most_outputs: align_down(weight_limit // row_bytes, limits.linear_step)
  pieces: 1 if most_outputs == 0 else ceil_div(w.shape[0], most_outputs)
  piece_size:
    - platforms: [venusa]
      thinker: ">=3.0.14"
      value: ceil_div(w.shape[0], pieces)
    - value: align(ceil_div(w.shape[0], pieces), limits.linear_step)
  part_rows:
    - platforms: [venus]
      value: ceil_div(rows, ceil_div(rows, align_down(limits.matrix_left_bytes // row_bytes, 4)))
  staging_bytes:
    - when: x.shared
      value: 0 if y.shared else part_rows * w.shape[0]
    - value: part_rows * (w.shape[1] if y.shared else max(w.shape) + 4 * w.shape[0])
  results: rows * w.shape[0]
  results_in_parts: >-
    align(w.shape[0], 2 if o_bits == 32 else 4) * align(rows, 8 if o_bits == 8 and x.dtype == 'int8' else 4)
    > (32768 if o_bits == 32 else 65536)
  venusa_scratch:
    - when: x.dtype == 'int16'
      value: >-
        max(2 * x.size, results * y.item_bytes if results_in_parts else 0) + max(2 * x.size, results * y.item_bytes)
    - when: y.shared
      value: y.item_bytes * (x.size + (results if results_in_parts else 0))
    - value: y.item_bytes * (max(x.size, results if results_in_parts else 0) + results)
memory:
  workspace:
    - platforms: [venus]
      thinker: ">=3.0.14"
      when: bias is None
      value: (0 if x.shared else align(part_rows * w.shape[1], 4)) + (0 if y.shared else part_rows * w.shape[0])
    - platforms: [venus]
      thinker: ">=3.0.14"
      value: >-
        align(part_rows * max(0 if x.shared else w.shape[1], 0 if y.shared else w.shape[0]), 4)
        + 4 * part_rows * w.shape[0]
    - platforms: [venusa]
      thinker: ">=3.0.14"
      value: max(venusa_scratch, 0 if x.shared else 2 * x.size * x.item_bytes)
    - platforms: [venus]
      value: (0 if bias is None else y.bytes * bias.item_bytes) + staging_bytes
    - platforms: [arcs]
      value: x.bytes + y.bytes
    - value: max(x.bytes * w.item_bytes, y.bytes if align(rows, 4) * row_bytes > 65536 else 0)
  prefetched: true
  storage:
    w:
      bytes:
        - thinker: ">=3.0.14"
          when: parameter_bits == 4
          value: w.size // 2
        - value: w.bytes
      stored_bytes:
        - platforms: [arcs, venusa]
          when: parameter_bits == 4
          value: w.shape[0] * ceil_div(w.shape[1], 2)
example:
  sizes: {R: 1, K: 32, M: 16}
  inputs:
    x: int8[R, K]
    w: const int8[M, K] ~ 7 if parameter_bits == 4 else 40
    bias: const int32[M]
  attributes: {data_bits: 8, parameter_bits: 8, o_bits: 8, scale_x: =x.scale, scale_w: 256, scale_o: =x.scale}
claims:
  - id: split
    when: "'split' in marks"
    path: decomposition
    produces: [LinearInt, iqCat, topN, topN2]
    says: Above --threshold3 it becomes linear layers over ranges of its outputs.
    probe: {K: 512, M: 200, options: --threshold3 65536}
  - id: direct
    path: end-to-end
    says: A linear layer has its own kernel.
conditions:
  - use: platform-quant
  - id: platform-quant
    use: some-rounding
  - use: quant-mode
  - id: attributes
    requires: [data_bits, parameter_bits]
    advice: Write each attribute out, as Linger does.
    refusal: Missing required attribute
  - id: input
    thinker: <3.0.14
    consequence: true
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: Input must be of type int8
  - id: input
    platforms: [venus, mars, arcs]
    thinker: ">=3.0.14"
    consequence: true
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: int8
  - id: input
    platforms: [venusa]
    thinker: ">=3.0.14"
    consequence: true
    holds: >-
      w.constant and parameter_bits in [4, 8 * w.item_bytes]
      and [x.dtype, w.dtype] in [['int8', 'int8'], ['int16', 'int16'], ['int32', 'int32'], ['int8', 'int32'],
      ['int32', 'int8']]
    shows: [x.dtype, w.dtype, parameter_bits]
    says: Input and constant weights must have one integer dtype, or be int8 and int32.
    advice: Give activations and weights the same bits; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {x: "int16[1, 32]", data_bits: 16}}
  - id: input-rank
    thinker: <3.0.14
    holds: x.rank >= 2
    says: The input must have at least two dimensions.
    advice: Keep the batch axis.
    refusal: IndexError in LinearInt.py:infer_tensor
    probes: {reject: {x: "int8[32]"}}
  - id: input-rank
    thinker: ">=3.0.14"
    holds: 1 <= x.rank <= (3 if target.family == 'venus' else 4)
    shows: [x.rank]
    says: The input may have four dimensions at most, and on venus three.
    advice: Merge the leading axes before the layer.
    refusal: ^AssertionError
    probes: {accept: {x: "int8[32]"}, reject: {x: "int8[1, 1, 1, 1, 32]"}}
  - use: weights
    platforms: [venus, arcs]
    refusal: Weight must be of type
  - use: weights
    platforms: [venusa]
    thinker: <3.0.14
    dtype: [int8, int32]
    refusal: Weight must be of type
  - id: weight-shape
    holds: w.rank == 2 and w.shape[1] == x.shape[-1]
    shows: [x.shape, w.shape]
    says: The weights must fit the input's last axis.
    advice: If an earlier finding changes a shape, mend that first. Else export again.
    refusal: x_w:.* and w_shape
    probes: {reject: {w: "const int8[16, 24]"}}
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
  - use: four-bit-range
    probes: {given: {parameter_bits: 4}, reject: {w: "const int8[16, 32] ~ 8"}}
  - use: output-bits
    thinker: <3.0.14
  - use: output-bits
    platforms: [venus, venusa]
    thinker: ">=3.0.14"
  - use: output-bits
    platforms: [arcs]
    thinker: ">=3.0.14"
    one_of: [8, 32]
    refusal: int8 or int32 output
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - use: input-scale
  - id: piece
    thinker: <3.0.14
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
  - id: piece
    platforms: [arcs, venusa]
    thinker: ">=3.0.14"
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
  - id: piece
    platforms: [venus]
    thinker: ">=3.0.14"
    before: split-outputs
    holds: most_outputs > 0
    says: The weights of {limits.linear_step} outputs must fit --threshold3.
    advice: Raise --threshold3.
    refusal: timeout
    probes: {accept: {options: --threshold3 128}, reject: {options: --threshold3 127}}
  - id: features
    platforms: [venus]
    thinker: <3.0.14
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
  - id: features
    platforms: [venus]
    thinker: ">=3.0.14"
    before: split-outputs
    holds: 4 * row_bytes <= limits.matrix_right_bytes
    shows: ["w.shape[1]"]
    says: The padded weights of four outputs must fit {limits.matrix_right_bytes} bytes.
    advice: Pool before the layer, to have fewer input features; needs retraining.
    refusal: column-split limit
    probes: {given: {M: 4}, accept: {K: 8192}, reject: {K: 8193}}
  - id: widest-operands
    platforms: [venusa]
    thinker: ">=3.0.14"
    violation: unknown
    holds: x.dtype != 'int32' and w.dtype != 'int32'
    says: The output widths and the workspace of 32-bit operands are not recorded.
  - id: stated-bits
    thinker: ">=3.0.14"
    holds: data_bits == 8 * x.item_bytes and parameter_bits in [4, 8 * w.item_bytes]
    says: Attributes data_bits and parameter_bits must fit the dtypes of input and weights.
    advice: Export again.
    refusal: ^AssertionError
    probes: {reject: {data_bits: 16}}
  - id: narrow-weights
    use: weight-bits
    platforms: [venus]
    thinker: ">=3.0.14"
    one_of: [8]
    refusal: int8 weights
    probes: {reject: {parameter_bits: 4}}
  - id: narrow-weights
    platforms: [arcs, venusa]
    thinker: ">=3.0.14"
    when: parameter_bits == 4
    holds: x.shape[-1] % 2 == 0 and o_bits == 8 and x.dtype == 'int8'
    shows: [x.shape, o_bits]
    says: 4-bit weights need an even number of features, and 8-bit input and output.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    refusal: ^AssertionError
    probes: {reject: {parameter_bits: 4, K: 31}}
  - use: bias
    platforms: [arcs, venusa]
    thinker: ">=3.0.14"
    dtype: [int32]
    refusal: int32 bias
  - use: scale-shift
    when: o_bits == 8 or target.family == 'venus'
  - id: wide-result
    platforms: [venus]
    thinker: ">=3.0.14"
    when: o_bits != 8
    graph: rewritten
    holds: y.shared and part_rows == rows
    says: A 16- or 32-bit output must lie in shared memory, and the padded input fit {limits.matrix_left_bytes} bytes.
    advice: Raise --threshold4, or use an 8-bit output.
    refusal: ^AssertionError
    probes: {given: {o_bits: 32}, reject: {options: "-m subject.out:psram"}}
  - id: row-split
    platforms: [venusa]
    thinker: ">=3.0.14"
    violation: unknown
    holds: align(rows, 4) * row_bytes <= max(limits.linear_weight_bytes // w.item_bytes, options.threshold3)
    says: Above --threshold3 the packer also splits the input's rows, which is not modelled.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LinearInt.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/LinearInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_optimizer/op_split.py}
