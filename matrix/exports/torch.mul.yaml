# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.mul
summary: The product of two tensors, or of a tensor and a number.
onnx: [Mul]
operator: iqMul
tensor_operation: true
advice: >-
  Write a * b with both operands from quantized layers.
  Fold a constant into the weights of the layer next to it, and scale the input before the model.
alternative: iqMul/direct
results:
  - when: "'all-quantized' in marks"
    linger: <3
    becomes: iqMul
    parameters: [int8]
  - when: "'quantized' in marks"
    linger: ">=3"
    becomes: QMul
    parameters: [int8]
    cases: [{linger: ==3.0.4, parameters: [float32], raw_operands: true}]
conditions:
  - id: spelling
    when: "'guessed' in marks and 'gate' in marks"
    severity: note
    says: Taken for x * torch.sigmoid(x). F.silu gives the same float graph, and does not deploy.
    advice: Only if the model calls F.silu, write x * torch.sigmoid(x) in its place.
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
