# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Dropout
summary: Zeroes random values during training.
origin:
  torch: [nn.Dropout]
inputs: [x, others*]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Call model.eval() before the export.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
