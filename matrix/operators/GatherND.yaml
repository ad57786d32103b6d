# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: GatherND
summary: Picks values by tuples of indices.
inputs: [x, "indices?"]
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Flatten the indexed axes, and index with one list, which exports as Gather.
    alternative: Gather/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
