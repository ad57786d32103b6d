# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqSub
summary: Subtracts one quantized tensor from another.
quantized: true
inputs: [x, b]
outputs:
  y: {scale: scale_o}
shape: broadcast
let:
  size_pairs: zip(with_rank(x.shape, b.rank), with_rank(b.shape, x.rank))
  staged_inputs: (1 if scale_x != scale_o or not x.shared else 0) + (1 if scale_y != scale_o or not b.shared else 0)
memory:
  workspace: x.bytes * max(staged_inputs, 0 if y.shared else 1)
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    b: int8[N, C, H, W]
  attributes: {scale_x: =x.scale, scale_y: =32 if b.scale is None else b.scale, scale_o: =x.scale / 2}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel. Linger 3 does not export it.
conditions:
  - use: platform-quant
    thinker: <3.0.10
  - id: quant-mode
    use: operand-rounding
  - use: dynamic-operand
  - use: broadcast
  - use: scale-x
    probes: {given: {scale_o: 8}}
  - use: scale-y
    probes: {given: {scale_o: 8}}
  - use: scale-o
  - use: input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqSub.py}
