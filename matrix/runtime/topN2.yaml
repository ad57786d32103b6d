# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: topN2
conditions:
  - id: best-of-row
    stage: numerics
    violation: unknown
    holds: >-
      max_num == 1 and dim in [-1, x.rank - 1] and x.dtype == y.dtype and x.size == 2 * x.shape[-2] * x.shape[-1]
      and x.rank == 3
    shows: [max_num, dim, x.shape]
    says: Only the single best value along the last axis of values and indices of 3 dimensions was measured.
proofs:
  - id: pieces
    claim: direct
    platforms: [arcs, venusa]
    probe: {x: "raw int32[2, 3, 4]", dequant: false}
  - id: int16-pieces
    claim: direct
    platforms: [venus]
    probe: {x: "raw int16[2, 3, 4]", dequant: false}
  - id: most-pieces
    claim: direct
    platforms: [arcs, venusa]
    probe: {x: "raw int32[2, 1, MANY]", dequant: false}
  - id: most-int16-pieces
    claim: direct
    platforms: [venus]
    probe: {x: "raw int16[2, 1, MANY]", dequant: false}
