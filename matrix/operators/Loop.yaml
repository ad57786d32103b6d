# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Loop
summary: Runs a subgraph repeatedly.
inputs: ["x?", others*]
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Export by tracing at fixed sizes, so that no control flow is left.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
