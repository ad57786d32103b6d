# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Einsum
summary: A product of tensors written in index notation.
origin:
  torch: [torch.einsum]
inputs: [x, others*]
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Write it with permute, reshape and torch.bmm.
    alternative: BmmInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
