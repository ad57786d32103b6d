# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Requant
summary: Changes the scale or the width of an integer tensor.
quantized: true
outputs:
  y: {dtype: int_type(o_bits), scale: scale_o}
shape: same
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
  attributes: {data_bits: =8 * x.item_bytes, o_bits: 8, scale_x: =x.scale, scale_o: =x.scale / 2}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel. Linger 3 does not export it.
conditions:
  - use: quant-mode
  - use: platform-quant
    thinker: ">=3.0.9,<3.1.0"
    when: has('quant_mode')
    required: false
  - use: input-bits
    one_of: [8, 16, 32]
    refusal: Data bits must
  - use: output-bits
  - use: scale-x
  - use: scale-o
  - use: known-input-scale
  - id: other-rounding
    violation: unknown
    holds: platform_quant is None or platform_quant == 'luna_quant'
    says: Of the values of platform_quant, only luna_quant was measured.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Requant.py}
