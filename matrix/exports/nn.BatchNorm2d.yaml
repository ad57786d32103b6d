# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.BatchNorm2d
summary: A batch norm of a map that no convolution directly precedes.
onnx: [BatchNormalization]
when: x.rank == 4
operator: BatchNorm2dInt
only_in_float: true
results:
  - when: "'guessed' in marks or 'function' not in marks"
    becomes: QBatchNorm2d
    parameters: [int8, int32]
    cases: [{linger: <3, becomes: BatchNorm2dInt}]
sources:
  linger/ops/batchnorm_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qbatchnorm2d.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
