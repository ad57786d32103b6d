# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.AvgPool1d
summary: Average pooling of a sequence.
onnx: [AveragePool]
when: len(kernel_shape) == 1
operator: AvgPool2dInt
advice: &as-map Use nn.AvgPool2d((1, k)) between unsqueeze(2) and squeeze(2); no retraining is needed.
alternative: AvgPool2dInt/direct
results:
  - when: "'function' not in marks and 'adaptive' not in marks"
    linger: ">=3"
    becomes: QAvgPool1d
conditions:
  - id: broken
    when: "'function' not in marks and 'adaptive' not in marks"
    linger: ">=3.0.9,<3.1"
    says: Linger cannot quantize nn.AvgPool1d.
    effect: linger.init stops with a TypeError.
    advice: *as-map
    alternative: AvgPool2dInt/direct
sources:
  linger/ops/ops_configs.py: ["1.1.1"]
  linger/quant/ops/qmodule/qavgpool1d.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0"]
