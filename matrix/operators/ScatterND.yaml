# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ScatterND
summary: Writes values at tuples of indices; assignment to a slice exports as this.
origin:
  torch: [Tensor.index_put]
inputs: [x, others*]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Build the result with slices and torch.cat.
    alternative: iqCat/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
