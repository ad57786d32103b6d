# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Softmax
summary: Quantized behind a quantized layer, as a module or a function.
onnx: [Softmax]
operator: SoftmaxInt
results:
  - linger: <3
    becomes: SoftmaxInt
    attributes: {dim: =axis, axis: null, scale_o: 128}
  - when: "'quantized' in marks or 'function' not in marks"
    becomes: QSoftmax
    attributes: {scale_o: 128}
conditions:
  - id: broken
    when: "'quantized' in marks or 'function' not in marks"
    linger: ==3.0.4
    says: Linger cannot export a softmax.
    effect: Training works, and the export stops with an AttributeError.
    advice: Use Linger 3.0.9; or end the model at the logits, and take the softmax outside it.
    alternative: SoftmaxInt/direct
  - id: dim
    when: "'no-dim' in marks and ('quantized' in marks or 'function' not in marks)"
    linger: ">=3.0.9"
    says: A softmax must be given its dim.
    effect: Linger stops with a TypeError.
    advice: Write dim=-1.
    alternative: SoftmaxInt/direct
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qsoftmax.py: ["3.0.4", "3.0.9", "3.0.10"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.1.0", "3.1.1"]
