# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Sub
summary: Subtracts real values, or sizes.
origin:
  torch: [torch.sub]
inputs: [a, b]
shape: broadcast
value: subtract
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
      Negate the weights of the layer that gives the second operand, and add. Fold a constant into the bias before it.
    alternative: iqAdd/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
