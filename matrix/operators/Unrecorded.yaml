# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Unrecorded
summary: Any operator that has no record. Every name that the packer registers has one.
inputs: ["x?", others*]
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Rebuild the operation from operators that have a path.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
