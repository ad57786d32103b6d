# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: Tensor.repeat
summary: repeat and expand pass integers on, but Linger does not follow them.
onnx: [Tile, Expand]
results:
  - role: untracks
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
