# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Mul
summary: Multiplies real values, or sizes.
inputs: [a, b]
shape: broadcast
value: multiply
folds: all_constant
example:
  inputs:
    a: int8[1, 8, 4, 4]
    b: int8[1, 8, 4, 4]
claims:
  - use: folded
    probe: {a: "int8 = [1]", b: "int8 = [1]", after: [{op: iqAdd, x: "int8[1]", b: "@last"}]}
  - use: unlisted
    advice: >-
      Write a * b with both operands from quantized layers, so that Linger exports iqMul.
      For SiLU, write x * torch.sigmoid(x). Fold a constant into the weights before it.
    alternative: iqMul/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
