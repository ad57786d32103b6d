# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
operator: iqDiv
summary: Divides one quantized tensor by another.
quantized: true
inputs: [x, b]
outputs:
  y: {scale: scale_o}
shape: broadcast
let:
  size_pairs: zip(with_rank(x.shape, b.rank), with_rank(b.shape, x.rank))
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    b: int8[N, C, H, W]
  attributes: {scale_x: =x.scale, scale_y: =32 if b.scale is None else b.scale, scale_o: =x.scale}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel. Linger 3 does not export it.
conditions:
  - use: platform-quant
  - use: quant-mode
    required: false
    probes: {reject: {quant_mode: other}}
  - use: dynamic-operand
  - id: broadcast
    holds: >-
      all(left == right or (left == 1 and not is_dynamic(left)) or (right == 1 and not is_dynamic(right))
      for left, right in size_pairs)
    shows: [x.shape, b.shape]
    says: The shapes must broadcast.
    advice: If an earlier finding changes a shape, mend that first.
    refusal: AttributeError in BaseOperator.py:infer_tensor
    probes: {accept: {b: "int8[1, 8, 1, 1]"}, reject: {b: "int8[1, 8, 2, 4]"}}
  - use: scale-x
    probes: {given: {scale_o: 8}}
  - use: scale-y
    probes: {given: {scale_o: 8}}
  - use: scale-o
  - use: input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqDiv.py}
