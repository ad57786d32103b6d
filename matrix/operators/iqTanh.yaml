# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
operator: iqTanh
summary: Hyperbolic tangent of a quantized tensor, by table.
names: [QTanh]
origin:
  torch: [torch.tanh, nn.Tanh]
  onnx: [Tanh]
quantized: true
outputs:
  y: {dtype: "'int8'", scale: scale_o}
shape: same
example:
  sizes: {N: 1, F: 64}
  inputs:
    x: int16[N, F] @ 2048
  attributes: {platform_quant: luna_quant, data_bits: =8 * x.item_bytes, o_bits: 8, scale_x: =x.scale, scale_o: 128}
  variants:
    - platforms: [mars, arcs, venusa]
      thinker: ">=3.0.14"
      probe: {x: "int32[N, F] @ 134217728"}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: input
    thinker: <3.0.14
    consequence: true
    tensor: x
    dtype: [int16]
    advice: Give the layer before it a 16-bit output, or use ReLU; needs retraining.
    refusal: Input must be of type int16
  - id: input
    thinker: ">=3.0.14"
    consequence: true
    holds: "[x.dtype, scale_x] == (['int16', 2048] if target.family == 'venus' else ['int32', 2 ** 27])"
    shows: [x.dtype, scale_x]
    says: The input must be int16 at the scale 2048 on venus, and int32 at the scale 2^27 elsewhere.
    advice: Use ReLU; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {x: "int8[1, 64]"}}
  - use: platform-quant
    platforms: []
    thinker: ""
    refusal: "KeyError in iqTanh.py:serialize: 'platform_quant'"
  - use: scale-x
  - use: scale-o
  - use: known-input-scale
  - use: table-output
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqTanh.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/iqTanh.py}
