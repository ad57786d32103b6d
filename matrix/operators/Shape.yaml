# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Shape
summary: The sizes of a tensor.
origin:
  torch: [Tensor.shape, Tensor.size]
outputs:
  y: {dtype: "'int64'", layout: "'NCHW'"}
attributes:
  start: int
  end: int
shape: shape_of
value: shape_of
folds: true
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - id: folded
    path: fusion-only
    pattern: Always. The packer replaces it by the sizes that it inferred.
    probe: {after: [{op: Reshape, x: "@in", shape: "@last"}], anchor: false}
conditions:
  - id: window
    violation: unknown
    holds: start is None and end is None
    says: The packer ignores start and end; what follows from that is not modelled.
    advice: Export with opset 12.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Shape.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Shape.py}
