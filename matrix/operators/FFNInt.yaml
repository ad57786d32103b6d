# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: FFNInt
summary: A feed-forward block. Only the arcs runtime has it.
inputs: [x, others*]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use two linear layers with a ReLU between them.
    alternative: LinearInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
