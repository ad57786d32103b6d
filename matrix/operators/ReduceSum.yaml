# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ReduceSum
summary: The sum along axes.
origin:
  torch: [torch.sum]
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
    advice: Use an average pool and fold the factor into the next layer, or a linear layer whose weights are ones.
    alternative: LinearInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
