# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Identity
summary: Passes a tensor on. PyTorch writes it for parameters that happen to be equal.
origin:
  torch: [nn.Identity]
shape: same
value: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Remove the node and connect its readers to its input; no retraining is needed.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
