# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Packing
summary: The packer's own name for a change of layout, before it becomes a Transpose.
attributes:
  perm: ints
shape: transpose
example:
  inputs:
    x: int8[1, 8, 4, 4]
  attributes: {perm: [0, 2, 3, 1]}
claims:
  - id: internal
    path: definition-only
    says: Written in a model, it cannot be serialised.
    advice: Use Transpose.
    alternative: Transpose/direct
    refusal: CDefError in Packing.py:serialize
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Packing.py}
