# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: QGelu
summary: Linger's export of GELU.
origin:
  torch: [nn.GELU, F.gelu]
quantized: true
outputs:
  y:
    dtype:
      value: "'int8'"
      cases:
        - {thinker: ">=3.0.9,<3.1.0", when: "o_bits in [16, 32]", value: int_type(o_bits)}
    scale: scale_o
shape: same
memory:
  workspace:
    cases:
      - {since: "3.0.9", value: x.size * (6 if x.dtype == 'int8' else 4)}
example:
  inputs:
    x: int8[1, 8, 4, 4]
  variants:
    - since: "3.0.9"
      probe: {scale_x: =x.scale, scale_o: 32, data_bits: 8, o_bits: 8}
claims:
  - use: unregistered
    thinker: <3.0.9
    advice: &relu Use ReLU; needs retraining.
    alternative: Relu/direct
  - id: direct
    platforms: [venusa]
    since: "3.0.9"
    path: end-to-end
    says: It has its own kernel.
  - use: other-chip
    advice: *relu
    alternative: Relu/direct
conditions:
  - id: input
    use: smooth-input
    cases:
      - since: "3.1.0"
        holds: x.dtype == 'int8' and x.scale == scale_x and scale_x >= 0.125
        says: The input must be int8, at the scale scale_x of at least 1/8.
  - id: attributes
    use: smooth-attributes
  - use: scale-o
    platforms: [venusa]
    since: "3.0.9"
  - use: shared-tensors
    platforms: [venusa]
    holds: x.shared
    says: The input must lie in shared memory.
    probes: {reject: {options: --threshold4 127}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Gelu.py}
