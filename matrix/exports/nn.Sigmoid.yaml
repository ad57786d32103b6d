# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Sigmoid
summary: Quantized behind a quantized layer, as a module or a function.
onnx: [Sigmoid]
tensor_operation: true
results:
  - when: "'quantized' in marks"
    becomes: QSigmoid
    attributes: {scale_o: 128}
    cases: [{linger: <3, becomes: iqSigmoid, input_bits: 16}]
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
