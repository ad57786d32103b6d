# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.BatchNorm1d
summary: A batch norm of features or of a sequence that no convolution directly precedes.
onnx: [BatchNormalization]
when: x.rank < 4
operator: BatchNorm2dInt
advice: >-
  Fold it into the linear layer before it with torch.nn.utils.fuse_linear_bn_eval, before linger.init.
  Elsewhere use nn.BatchNorm2d on a view with two more axes.
alternative: BatchNorm2dInt/direct
results:
  - when: "'guessed' in marks or 'function' not in marks"
    linger: ">=3"
    becomes: QBatchNorm1d
    parameters: [int8, int32]
sources:
  linger/ops/ops_configs.py: ["1.1.1"]
  linger/quant/ops/qmodule/qbatchnorm1d.py: ["3.0.4", "3.0.9"]
