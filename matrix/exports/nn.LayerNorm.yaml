# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 2
name: nn.LayerNorm
summary: LayerNormalization, or its spelling in ReduceMean, Sub, Pow, Sqrt and Div.
onnx: [LayerNormalization]
operator: LayerNormInt
only_in_float: true
advice: Use nn.LayerNorm, and under Linger 1 name it in the quant_modules of linger.init.
alternative: LayerNormInt/direct
results:
  - when: "'function' not in marks"
    linger: ">=3"
    becomes: QLayerNorm
    parameters: [int8, int32]
conditions:
  - id: affine
    when: "'function' not in marks"
    linger: ">=3"
    holds: w is not None and bias is not None
    says: The layer must have a weight and a bias.
    effect: linger.init stops with an AttributeError.
    advice: Use elementwise_affine=True and bias=True.
    alternative: LayerNormInt/direct
  - id: eps
    when: "'function' not in marks and epsilon is not None"
    stage: numerics
    linger: ">=3"
    holds: 0.99e-5 <= epsilon <= 1.01e-5
    says: The layer's eps must be the default, 1e-5.
    effect: Linger trains with the layer's own eps and does not export it, and the chip always takes 1e-5.
    advice: Set eps=1e-5; a large change needs retraining.
    alternative: LayerNormInt/direct
sources:
  linger/ops/ops_configs.py: ["1.1.1"]
  linger/quant/ops/qmodule/qlayernorm.py: ["3.0.4", "3.0.9", "3.1.0"]
