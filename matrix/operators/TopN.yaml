# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: TopN
summary: A name that the packer's linear split looks for. Nothing is registered under it.
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use ArgMax.
    alternative: ArgMax/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
