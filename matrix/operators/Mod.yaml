# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Mod
summary: The remainder of a division.
origin:
  torch: [torch.remainder]
inputs: [x, "b?"]
shape: broadcast
value: modulo
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Compute it in Python.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
