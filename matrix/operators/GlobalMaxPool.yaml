# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: GlobalMaxPool
summary: The largest value of each whole channel.
origin:
  torch: [nn.AdaptiveMaxPool2d]
shape: global_pool
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use nn.MaxPool2d with the size of the map as its kernel; no retraining is needed.
    alternative: MaxPool/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
