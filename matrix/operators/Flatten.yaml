# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Flatten
summary: Merges the axes of a tensor into two.
origin:
  torch: [torch.flatten, nn.Flatten]
outputs:
  # The packer ignores the axis.
  y:
    packer_shape:
      cases:
        - {thinker: <3.1.0, value: "[x.shape[0], prod(x.shape[1:])]"}
attributes:
  axis: {type: int, default: 1}
shape: flatten
value: same
folds:
  cases:
    - {thinker: ">=3.1.0", value: all_constant}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
  attributes: {axis: 1}
claims:
  - use: folded
    thinker: ">=3.1.0"
    probe: {x: "const int8[1, 8, 4, 4]", after: [{op: iqAdd, x: "int8[1, 128]", b: "@last"}]}
  - id: direct
    path: end-to-end
    says: It has its own kernel, which copies.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Flatten.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Flatten.py}
