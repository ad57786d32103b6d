# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.LogSoftmax
summary: Only Linger 1 quantizes it.
onnx: [LogSoftmax]
operator: LogSoftmaxInt
results:
  - linger: <3
    becomes: LogSoftmaxInt
    attributes: {dim: =axis, axis: null}
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
