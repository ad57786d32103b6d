# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.div
summary: Only Linger 1 quantizes a division.
onnx: [Div]
operator: iqDiv
advice: Multiply by the reciprocal of a constant, as in x * 0.25, or fold it into the weights; no retraining is needed.
alternative: iqMul/direct
results:
  - when: "'all-quantized' in marks"
    linger: <3
    becomes: iqDiv
    parameters: [float32]
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
