# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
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
      thinker: ">=3.1.0"
      probe: {x: "int32[N, F] @ 134217728"}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: input
    consequence: true
    holds: x.dtype == 'int16'
    says: Tensor x must be int16.
    advice: Give the layer before it a 16-bit output, or use ReLU; needs retraining.
    refusal: Input must be of type int16
    probes: {reject: {x: "int8[N, F] @ 2048"}}
    cases:
      - since: "3.1.0"
        holds: >-
          [x.dtype, scale_x] == (['int16', constants.table_input_scale] if target.family == 'venus'
          else ['int32', 2 ** 27])
        says: >-
          The input must be int16 at the scale {constants.table_input_scale} on venus, and int32 at the scale 2^27
          elsewhere.
        advice: Use ReLU; needs retraining.
        refusal: ^AssertionError
  - id: platform-quant
    attribute: platform_quant
    required: true
    one_of: [luna_quant, normal_quant, tf_quant, qmax_quant, qshift_quant]
    says: The node must carry platform_quant, normally luna_quant.
    advice: Linger 3 never writes it. Add platform_quant="luna_quant" to the node; no retraining is needed.
    refusal: in iqTanh.py:serialize|for QuantType
    probes: {reject: [{platform_quant: null}, {platform_quant: other}]}
  - use: scale-x
  - use: scale-o
  - use: known-input-scale
  - use: table-output
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqTanh.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqTanh.py}
