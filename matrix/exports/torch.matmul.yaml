# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.matmul
summary: Any other matrix product.
onnx: [MatMul]
when: "'bmm' not in marks"
tensor_operation: true
advice: >-
  Reshape both operands to rank 3 and call torch.bmm; for a constant matrix use nn.Linear. No retraining is needed.
alternative: BmmInt/direct
results:
  - when: "'quantized' in marks and 'method' not in marks"
    linger: ">=3"
    becomes: QMatmul
    parameters: [int8]
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
