# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqSum
summary: Sums a quantized tensor along one axis.
quantized: true
outputs:
  y: {scale: scale_o}
attributes:
  dims: int
shape: reduce_axis
memory:
  workspace:
    cases:
      - {platforms: [venus, arcs], thinker: ">=3.1.0", value: "4 * prod(x.shape[:-1])"}
example:
  inputs:
    x: int8[1, 8, 4, 4]
  attributes: {dims: -1, scale_x: 32, scale_o: 32}
claims:
  - id: refused
    thinker: <3.1.0
    path: definition-only
    says: The packer checks an empty set of attributes, so it always misses dims.
    advice: Use a linear layer whose weights are ones.
    alternative: LinearInt/direct
    refusal: Missing required attribute
  - id: direct
    thinker: ">=3.1.0"
    path: end-to-end
    says: It has its own kernel. Linger 3 does not export it.
conditions:
  - id: input
    thinker: ">=3.1.0"
    holds:
      - dims in [-1, x.rank - 1]
      - x.dtype == 'int8' or (target.family == 'venusa' and x.dtype in ['int16', 'int32'])
    says: It must sum the last axis of an int8 tensor; on venusa it may be int16 or int32.
    advice: Use a linear layer whose weights are ones.
    refusal: ^AssertionError
    probes: {reject: {dims: 1}}
  - use: scale-shift
    holds: is_power_of_two(scale_o) and scale_o <= x.scale and scale_x in [None, x.scale]
    says: Attribute scale_o must be a power of two up to the input's scale, and scale_x equal to that scale.
    probes: {accept: {}, reject: {scale_o: 64}}
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqSum.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqSum.py}
