# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.ReLU
summary: Kept as Relu, as a module or a function.
onnx: [Relu]
results:
  - role: keeps
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qmodule/qrelu.py: ["3.0.4", "3.0.9", "3.0.10"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.1.0", "3.1.1"]
