# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: OneHot
summary: One-hot vectors from indices.
origin:
  torch: [F.one_hot]
inputs: [x, others*]
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Compute it once in Python, and store it with register_buffer.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
