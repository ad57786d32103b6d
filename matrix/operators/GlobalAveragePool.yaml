# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: GlobalAveragePool
summary: The mean of each whole channel.
shape: global_pool
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: >-
      Use nn.AvgPool2d with the size of the map as its kernel, if `lnnkb query` accepts that call; it has size limits of
      its own.
    alternative: AvgPool2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
