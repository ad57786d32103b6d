# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: Expand
summary: Repeats axes of size 1 up to a shape.
origin: {torch: [Tensor.expand]}
inputs: [x, shape]
shape: expand
value: repeat
folds: all_constant and not y.dynamic
example:
  inputs:
    x: int8[1, 8, 1, 4]
    shape: int64 = [1, 8, 3, 4]
claims:
  - use: folded
    probe: {x: "const int8[1, 8, 1, 4]", after: [{op: iqAdd, x: "int8[1, 8, 3, 4]", b: "@last"}]}
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: shape
    tensor: shape
    constant: true
    consequence: true
    effect: Tensor.expand exports its shape through Equal and Where, which the packer cannot fold.
    advice: Fold the constants of the exported graph, or use torch.cat.
    refusal: TypeError in Expand.py:infer_tensor
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Expand.py}
