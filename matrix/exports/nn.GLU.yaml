# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.GLU
summary: A Split, a Sigmoid and a Mul that make up a module or a call of their own.
onnx: [Glu]
operator: GluInt
advice: Write x[:, :n] * torch.sigmoid(x[:, n:]) under Linger 1.1.1 or 3.0.9; no retraining is needed.
alternative: iqMul/direct
results:
  - when: "'function' not in marks"
    linger: ">=3"
    becomes: QGLU
    attributes: {dim: =axis, axis: null}
    cases: [{linger: ==3.0.4, attributes: {}}]
sources:
  linger/ops/ops_configs.py: ["1.1.1"]
  linger/quant/ops/qmodule/qglu.py: ["3.0.4", "3.0.9"]
