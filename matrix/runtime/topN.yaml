# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: topN
conditions:
  - id: best-of-row
    stage: numerics
    violation: unknown
    holds: max_num == 1 and dim in [-1, x.rank - 1] and x.dtype == 'int8'
    shows: [max_num, dim, x.dtype]
    says: Only what the packer makes was measured, the single best int8 value along the last axis.
proofs:
  - id: piece
    claim: direct
    probe: {F: 50, offset: "int64 = [100]", dequant: false}
  - {id: longest-rows, claim: direct, probe: {F: MANY, dequant: false}}
