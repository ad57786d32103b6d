# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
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
    when: "'function' not in marks and epsilon is not None and not 0.99e-5 <= epsilon <= 1.01e-5 and epsilon < 0.01"
    stage: numerics
    linger: ">=3.0.9"
    severity: note
    says: Linger trains this layer norm with an eps of 1e-5, as the chip computes it, and not with its own.
    advice: Train in float with the default eps too.
  - id: large-eps
    when: "'function' not in marks and epsilon is not None and epsilon >= 0.01"
    stage: numerics
    linger: ">=3.0.9"
    says: Linger trains a layer norm with an eps of 1e-5, and this one has a far larger eps.
    effect: Where the input varies little, the results are too large.
    advice: Train in float with the default eps too.
sources:
  linger/ops/ops_configs.py: ["1.1.1"]
  linger/quant/ops/qmodule/qlayernorm.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0"]
