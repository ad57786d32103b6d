# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: GatherElements
summary: Picks one value for each entry of an index tensor.
origin:
  torch: [torch.gather]
inputs: [x, "indices?"]
shape: like_second
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Where whole rows are picked, index with x[:, indices], which exports as Gather.
    alternative: Gather/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
