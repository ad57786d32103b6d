# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Equal
summary: Tests two tensors for equality.
origin:
  torch: [torch.eq]
inputs: [a, b]
outputs:
  y: {dtype: "'int8'"}
shape: broadcast
value: equal
folds: all_constant
example:
  inputs:
    a: int8[1, 8, 4, 4]
    b: int8[1, 8, 4, 4]
claims:
  - use: folded
    probe: {a: "int8 = [1]", b: "int8 = [1]", after: [{op: iqAdd, x: "int8[1]", b: "@last"}]}
  - use: unlisted
    advice: Do it outside the model, before the input or after the output.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
