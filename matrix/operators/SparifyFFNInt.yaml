# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: SparifyFFNInt
summary: A sparse feed-forward block. Only the arcs runtime has it.
names: [QSparifyFFN]
quantized: true
inputs: [x, others*]
outputs:
  y: {scale: scale_o}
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
