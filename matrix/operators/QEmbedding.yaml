# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: QEmbedding
summary: The name that Linger's table gives an embedding. Linger exports Gather.
inputs: [x, others*]
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Export with Linger, which writes Gather.
    alternative: Gather/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
