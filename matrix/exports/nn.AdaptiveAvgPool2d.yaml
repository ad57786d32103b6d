# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.AdaptiveAvgPool2d
summary: Average pooling to a given size, also in one dimension.
onnx: [GlobalAveragePool, AveragePool]
when: op_type == 'GlobalAveragePool' or ('adaptive' in marks and len(kernel_shape) == 2)
operator: AvgPool2dInt
advice: &fixed >-
  Use nn.AvgPool2d with a fixed kernel, if `lnnkb query` accepts that call; it has size limits of its own.
  A sequence needs unsqueeze(2) first. No retraining is needed.
alternative: AvgPool2dInt/direct
results:
  - when: op_type == 'GlobalAveragePool' and x.rank == 4 and 'function' not in marks
    linger: ">=3.0.9"
    becomes: QGlobalAveragePool2d
conditions:
  - id: output-size
    when: op_type == 'AveragePool' and ('guessed' in marks or 'function' not in marks or 'uneven' in marks)
    linger: ">=3.0.4"
    says: An adaptive pool can be exported only with an output size of 1.
    advice: *fixed
    alternative: AvgPool2dInt/direct
sources:
  linger/initialize.py: ["1.1.1", "3.0.4"]
  linger/quant/ops/qmodule/qadaptiveavgpool2d.py: ["3.0.9", "3.0.10", "3.1.0", "3.1.1"]
