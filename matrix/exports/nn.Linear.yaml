# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Linear
summary: Gemm, or MatMul with constant weights and the Add of its bias.
onnx: [Linear, Gemm, MatMul]
when: op_type == 'Linear' or (op_type == 'Gemm' and 'function' in marks)
operator: LinearInt
only_in_float: true
advice: Use nn.Linear in place of F.linear, and nn.LSTM or nn.GRU in place of their cells; the weights carry over.
alternative: LinearInt/direct
results:
  - when: "'function' not in marks"
    becomes: QLinear
    parameters: [int8, int32]
    cases: [{linger: <3, becomes: LinearInt}]
conditions:
  - id: features
    linger: <3
    holds: w.shape[1] <= 16384
    says: A linear layer may have 16384 input features at most.
    effect: The first forward pass stops with an assertion.
    advice: Pool before the layer; needs retraining.
    alternative: LinearInt/direct
sources:
  linger/ops/linear_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qlinear.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
