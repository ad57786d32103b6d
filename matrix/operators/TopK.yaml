# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: TopK
summary: The k largest values, with their indices.
origin:
  torch: [torch.topk]
inputs: [x, "k?"]
shape: top_k
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use torch.argmax for the single best. Else do it outside the model.
    alternative: ArgMax/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
