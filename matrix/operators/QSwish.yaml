# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
operator: QSwish
summary: Linger's export of SiLU.
origin:
  torch: [nn.SiLU, F.silu]
quantized: true
outputs:
  y: {dtype: "'int8'", scale: scale_o}
shape: same
memory:
  workspace:
    - thinker: ">=3.0.14"
      value: x.size * (6 if x.dtype == 'int8' else 4)
example:
  inputs:
    x: int8[1, 8, 4, 4]
  variants:
    - thinker: ">=3.0.14"
      probe: {scale_x: =x.scale, scale_o: 32, data_bits: 8, o_bits: 8, quant_mode: floor_add}
claims:
  - use: unregistered
    thinker: <3.0.14
    advice: Write x * torch.sigmoid(x); needs calibrating again.
    alternative: iqMul/direct
  - id: direct
    platforms: [venusa]
    thinker: ">=3.0.14"
    path: end-to-end
    says: It has its own kernel.
  - id: other-chip
    platforms: [venus, mars, arcs]
    thinker: ">=3.0.14"
    path: definition-only
    says: The packer takes it for venusa only.
    advice: Write x * torch.sigmoid(x); needs calibrating again.
    alternative: iqMul/direct
    refusal: only supports venusA
conditions:
  - id: input
    platforms: [venusa]
    thinker: ">=3.0.14"
    consequence: true
    holds: x.dtype == int_type(8 if data_bits is None else data_bits) and x.scale == scale_x and scale_x >= 0.125
    shows: [x.dtype, x.scale, scale_x]
    says: The input must have data_bits bits, at the scale scale_x of at least 1/8.
    advice: Keep the tensor quantized between the two layers, and export again.
    refusal: ^AssertionError
    probes: {reject: {scale_x: 64}}
  - id: attributes
    platforms: [venusa]
    thinker: ">=3.0.14"
    holds: >-
      has('platform') and has('quant_mode') and lower(quant_mode) in ['floor_add', 'luna_quant'] and o_bits in [None, 8]
    says: The node must carry platform, round by floor_add and give 8 bits.
    advice: Export with Linger's default rounding and 8-bit activations.
    refusal: ^AssertionError
    probes: {reject: {quant_mode: floor}}
  - use: scale-o
    platforms: [venusa]
    thinker: ">=3.0.14"
  - use: shared-tensors
    platforms: [venusa]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/Swish.py}
