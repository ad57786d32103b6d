# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ArgMin
summary: The position of the smallest value.
origin:
  torch: [torch.argmin]
outputs:
  y: {dtype: "'int64'"}
shape: reduce_axis
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Negate the layer before it, and use torch.argmax.
    alternative: ArgMax/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
