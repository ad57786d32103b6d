# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Quant, QuantizeLinear and Requant
summary: >-
  Linger's scale is steps per unit, and multiplies. ONNX's is units per step, and divides.
  A model from another quantizer cannot be renamed into a Linger model.
recipes:
  - id: quantized-boundary
    operator: LinearInt
    title: A quantized layer with float input and output
    torch: linger.init(nn.Sequential(nn.Linear(32, 16)))
    says: >-
      Let Linger write the boundaries.
      The packer removes the outer Quant and Dequant, so your code scales the input and the output itself.
confusable: quant
values:
  x: [-1.0, 0.3, 3.5]
  scale: 32.0
members:
  - name: Quant
    computes: Real numbers to signed integers, as round(x * scale), with no zero point.
    example: [{op: Quant, attributes: {scale_x: 32.0}}]
  - name: QuantizeLinear
    computes: >-
      ONNX's round(x / scale) + zero_point, unsigned unless the zero point says otherwise.
      The same number as its scale loses everything.
    example: [{op: QuantizeLinear, inputs: [x, scale]}]
  - name: Requant
    computes: Integers at one scale and width to integers at another, without passing through floats.
    example: [{op: Requant, attributes: {scale_x: 32.0, scale_o: 64.0, o_bits: 16}}]
  - name: Dequant
    computes: Integers back to real numbers, as x / scale. Linger puts one ahead of every float operator and output.
  - name: DequantizeLinear
    computes: >-
      ONNX's (x - zero_point) * scale.
      Pairs of this and QuantizeLinear around float operators are the QDQ form, which the packer does not read.
