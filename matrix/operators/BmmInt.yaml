# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: BmmInt
summary: Product of two quantized matrices, or of two batches of them.
names: [QBmm]
origin:
  torch: [torch.bmm]
quantized: true
inputs: [x, b]
outputs:
  y:
    dtype: int_type(8 if o_bits is None else o_bits)
    scale: scale_o
    layout: "'NCHW'"
    packer_shape: x.shape[:-1] + b.shape[-1:]
shape: matmul
let:
  inner: x.shape[-1]
  columns: b.shape[-1]
  right_bytes: align(inner, 8) * align(columns, 4)
  part_rows:
    cases:
      - platforms: [venus]
        value: rows_per_product(rows=x.shape[-2], row_bytes=align(inner, 8), limit=limits.matrix_left_bytes, step=4)
  staging_bytes: >-
    product_staging(rows=part_rows, inner=inner, columns=columns, input_shared=x.shared, output_shared=y.shared)
  staged_right: 0 if b.shared else inner * columns
  staged_row: (0 if x.shared else inner) + (0 if y.shared else columns)
memory:
  workspace:
    cases:
      - {platforms: [venus], value: staging_bytes + staged_right}
      - {platforms: [venusa], since: "3.0.11", when: not y.shared, value: "x.shape[-2] * columns"}
      - {since: "3.1.0", when: not y.shared, value: "x.shape[-2] * columns * y.item_bytes"}
      - {platforms: [venus], since: "3.1.0", value: staged_right + part_rows * staged_row}
example:
  sizes: {B: 2, R: 8, K: 16, M: 8}
  inputs:
    x: int8[B, R, K]
    b: int8[B, K, M]
  attributes:
    data_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_y: =32 if b.scale is None else b.scale
    scale_o: =scale_x * scale_y / 512
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - use: platform-quant
    thinker: <3.0.10
  - id: quant-mode
    use: operand-rounding
  - id: inputs
    consequence: true
    holds: x.dtype == 'int8' and b.dtype == 'int8'
    says: Both operands must be int8.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: Inputs must be int8|must have the same data type
    probes: {reject: [{x: "int16[2, 8, 16]", b: "int16[2, 16, 8]"}, {b: "int16[2, 16, 8]"}]}
    cases:
      - platforms: [venusa]
        holds: x.dtype == b.dtype
        says: Both operands must have the same dtype.
        advice: Quantize both to the same width; needs retraining.
        probes:
          accept: {x: "int16[2, 8, 16]", b: "int16[2, 16, 8]"}
          reject: {x: "int16[2, 8, 16]"}
      - platforms: [arcs]
        since: "3.1.0"
        holds: x.dtype == b.dtype and x.dtype in ['int8', 'int32']
        says: Both operands must be int8, or both int32.
        refusal: ^AssertionError
  - id: rank
    tensor: x
    rank: [2, 3]
    advice: Merge batch and heads into one axis, and use torch.bmm.
    refusal: Input tensors must be 2D or 3D
  - id: inner-size
    holds: b.rank >= 2 and x.shape[-1] == b.shape[-2]
    says: The inner sizes must agree.
    advice: If an earlier finding changes a shape, mend that first.
    refusal: Matrix dimensions must match
    probes: {reject: {b: "int8[2, 8, 8]"}, guards: [b.rank >= 2]}
  - use: dynamic-operand
    when: b.rank >= 2
    holds: is_dynamic(x.shape[-1]) == is_dynamic(b.shape[-2])
    says: The inner size must be dynamic in both operands, or in neither.
    refusal: Matrix dimensions must match
    probes:
      given: {x: "int8[1, 4, 't']", b: "const int8[1, 8, 4]"}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/BmmInt.py}]
  - use: output-bits
    required: false
    cases:
      - {platforms: [venus], since: "3.1.0", one_of: [8], refusal: int8 output}
      - {platforms: [arcs], since: "3.1.0", one_of: [8, 32], refusal: int32 output}
  - use: scale-x
    probes: {given: {scale_o: 2}}
  - use: scale-y
    probes: {given: {scale_o: 2}}
  - use: scale-o
  - use: input-scale
  - id: second-scale
    consequence: true
    holds: b.scale is None or b.scale == 0.5 or b.scale == scale_y
    says: Attribute scale_y must be the scale that the producer gave the second input.
    advice: Keep the tensor quantized between the two layers, and export again.
    refusal: Scale mismatch
    probes: {reject: {scale_y: 64}}
  - id: shift
    holds: scale_o <= scale_x * scale_y
    says: The output's scale must not exceed the product of the inputs' scales.
    advice: Clamp the output to a wider range, so that it gets a smaller scale; needs retraining.
    refusal: BmmInt does not support left shift
    probes: {accept: {scale_o: 1024}, reject: {scale_o: 2048}}
  - id: right-size
    platforms: [venus]
    holds: right_bytes <= limits.matrix_right_bytes
    says: One padded matrix of the second operand must fit {limits.matrix_right_bytes} bytes.
    advice: Use a shorter sequence, or more heads of fewer features.
    refusal: Input2 size must not exceed 32KB
    probes: {given: {K: 128}, accept: {M: 256}, reject: {M: 257}}
    cases:
      - since: "3.1.0"
        holds: 4 * align(inner, 8) <= limits.matrix_right_bytes
        says: Four padded columns of the second operand must fit {limits.matrix_right_bytes} bytes.
        refusal: column-split limit
        probes: {given: {B: 1, R: 4, M: 4}, accept: {K: 8192}, reject: {K: 8193}}
  - id: same-batch
    since: "3.1.0"
    holds: x.shape[:-2] == b.shape[:-2]
    shows: [x.shape, b.shape]
    says: Both operands must have the same rank and batch size.
    advice: Repeat the smaller operand.
    refusal: ^AssertionError
    probes: {reject: {b: "int8[1, 16, 8]"}}
  - id: shared-output
    platforms: [arcs]
    thinker: ">=3.0.11,<3.1.0"
    graph: rewritten
    holds: y.shared
    shows: [y.memory]
    says: The output must lie in shared memory.
    advice: Raise --threshold4, or name the output in -m.
    refusal: AssertionError in BmmInt.py
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: staging
    platforms: [venus]
    since: "3.1.0"
    graph: rewritten
    holds: b.shared or y.shared or not x.shared
    says: If the first operand lies in shared memory, the second operand or the output must lie there too.
    advice: Raise --threshold4, or name the tensors in -m.
    refusal: ^AssertionError
    probes: {given: {R: 4, K: 4, M: 64}, reject: {options: --threshold4 100}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/BmmInt.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/BmmInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/BmmInt.py}
