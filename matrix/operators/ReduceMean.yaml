# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ReduceMean
summary: The mean along axes.
origin:
  torch: [torch.mean]
inputs: [x, "axes_input?"]
attributes:
  axes: ints
  keepdims: {type: int, default: 1}
shape: reduce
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
