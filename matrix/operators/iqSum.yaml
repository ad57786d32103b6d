# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: iqSum
summary: Sums a quantized tensor along one axis.
quantized: true
outputs:
  y: {scale: scale_o}
attributes:
  dims: int
shape: reduce_axis
example:
  inputs:
    x: int8[1, 8, 4, 4]
  attributes: {dims: -1, scale_x: 32, scale_o: 32}
claims:
  - id: refused
    path: definition-only
    says: The packer checks an empty set of attributes, so it always misses dims.
    advice: Use a linear layer whose weights are ones.
    alternative: LinearInt/direct
    refusal: Missing required attribute
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqSum.py}
