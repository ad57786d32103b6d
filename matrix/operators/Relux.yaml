# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Relux
summary: A ReLU with an upper bound. Linger 3 does not export it.
names: [ReluX]
outputs:
  y: {dtype: "'int8'", scale: x.scale if shift is None else x.scale * 2 ** shift}
attributes:
  threshold: int
  shift: int
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
  variants:
    - thinker: ">=3.1.0"
      probe: {threshold: 96, shift: 0, platform: =target.spelling}
claims:
  - use: unlisted
    since: "3.0.6"
    when: op_type == 'ReluX'
    says: The packer knows the spelling ReluX, and the device lists know only Relux.
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
    probe: {op_type: ReluX}
  - use: unregistered
    thinker: <3.1.0
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
  - id: direct
    platforms: [arcs, venusa]
    thinker: ">=3.1.0"
    path: end-to-end
    says: It has its own kernel.
  - id: other-chip
    platforms: [venus, mars]
    thinker: ">=3.1.0"
    path: definition-only
    says: The packer takes it for arcs and venusa only.
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
    refusal: only supported on arcs and venusA
conditions:
  - id: attributes
    platforms: [arcs, venusa]
    thinker: ">=3.1.0"
    holds:
      - has('platform')
      - has('threshold')
      - has('shift')
      - -128 <= threshold <= 127
      - 0 <= shift <= 63
    says: The node must carry platform, a threshold that fits int8, and a shift of 0 to 63.
    advice: Write each attribute out.
    refusal: ^AssertionError
    probes: {reject: {threshold: 128}}
  - id: input
    platforms: [arcs, venusa]
    thinker: ">=3.1.0"
    consequence: true
    holds: x.dtype == 'int8' or [target.family, x.dtype] == ['arcs', 'int32']
    says: The input must be int8; on arcs, int32 will do.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {x: "int16[1, 8, 4, 4]"}}
  - use: shared-tensors
    platforms: [arcs, venusa]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/activations.py}
