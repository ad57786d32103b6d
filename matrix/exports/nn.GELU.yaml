# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.GELU
summary: Gelu, or its spelling with Erf or Tanh.
onnx: [Gelu]
advice: &relu Use nn.ReLU, which needs retraining; or x * torch.sigmoid(x * 1.702), which is close enough to fine-tune.
alternative: Relu/direct
results:
  - when: &followed
      - "'tanh-form' not in marks"
      - "'quantized' in marks or ('function' not in marks and 'guessed' not in marks)"
    linger: ">=3.0.9"
    becomes: QGelu
conditions:
  - id: platform
    platforms: [venus, arcs, mars]
    when: *followed
    linger: ">=3.0.9"
    says: Linger quantizes GELU for venusa only.
    effect: The first forward pass stops with "QGelu only supports venusA platform".
    advice: *relu
    alternative: Relu/direct
sources:
  linger/initialize.py: ["1.1.1", "3.0.4"]
  linger/quant/ops/qtensor/qgelu.py: ["3.0.9", "3.0.10", "3.1.0"]
