# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ConstantOfShape
summary: A tensor of a given shape, filled with one value.
origin:
  torch: [torch.zeros, torch.ones, torch.full]
inputs: [shape]
outputs:
  y: {dtype: "'float32' if value is None else value.dtype"}
attributes:
  value: tensor
shape: from_values
value: fill
folds: all_constant and not y.dynamic
example:
  inputs:
    shape: int64 = [4]
  attributes: {value: 0}
claims:
  - use: folded
    probe: {after: [{op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}]}
  - use: unlisted
    advice: Store the tensor with register_buffer, at a fixed size.
    probe: {options: "-c t=2:4:2", before: [{op: Relu, H: t}, {op: Shape, x: "@in"}]}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/ConstantOfShape.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/ConstantOfShape.py}
