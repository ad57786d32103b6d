# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: Cast
summary: Converts values to another dtype.
origin: {torch: [Tensor.to, Tensor.float]}
outputs:
  y: {dtype: to}
attributes:
  to: int
shape: same
value: same
folds: all_constant
example:
  inputs:
    x: int8[1, 8, 4, 4]
  attributes: {to: 7}
claims:
  - use: folded
    probe: {x: "int32 = [1, -1]", after: [{op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}]}
  - id: unserialisable
    path: definition-only
    graph: rewritten
    says: The packer crashes as it writes a Cast that it could not fold.
    advice: Drop the conversion, or give the model its input in the final dtype. F.pad also leaves one behind.
    refusal: TypeError in Cast.py:serialize
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Cast.py}
