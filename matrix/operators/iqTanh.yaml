# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: iqTanh
summary: Hyperbolic tangent of a quantized tensor, by table.
names: [QTanh]
origin: {torch: [torch.tanh, nn.Tanh], onnx: [Tanh]}
quantized: true
outputs:
  y: {dtype: "'int8'", scale: scale_o}
shape: same
example:
  sizes: {N: 1, F: 64}
  inputs:
    x: int16[N, F] @ 2048
  attributes: {platform_quant: luna_quant, data_bits: =8 * x.item_bytes, o_bits: 8, scale_x: =x.scale, scale_o: 128}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: input
    tensor: x
    dtype: [int16]
    consequence: true
    advice: Give the layer before it a 16-bit output, or use ReLU; needs retraining.
    refusal: Input must be of type int16
  - use: platform-quant
    platforms: []
    refusal: "KeyError in iqTanh.py:serialize: 'platform_quant'"
  - use: scale-x
  - use: scale-o
  - use: known-input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqTanh.py}
