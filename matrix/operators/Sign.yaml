# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Sign
summary: The sign.
origin:
  torch: [torch.sign]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: >-
      Do it outside the model, before the input or after the output. On a constant or a size, compute it in Python.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
