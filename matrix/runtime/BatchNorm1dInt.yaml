# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: BatchNorm1dInt
conditions:
  - id: placement
    use: norm-placement
    platforms: [venusa]
    since: "3.0.10"
  - id: input-scale
    use: norm-input-scale
    platforms: [venusa]
    since: "3.0.10"
    probes: {given: {before: [Conv1dInt]}}
  - use: per-channel
    platforms: [venusa]
    since: "3.0.10"
  - use: rounding
    platforms: [venusa]
    since: "3.0.10"
  - use: right-shift
    platforms: [venusa]
    since: "3.0.10"
  - use: long-shift
    platforms: [venusa]
    since: "3.0.10"
  - use: int8-output
    platforms: [venusa]
    since: "3.0.10"
proofs:
  - id: batch-of-odd-lengths
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {N: 2, C: 5, L: 1001}
  - id: dynamic
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {L: t, options: "-c t=8:64:8"}
  - {id: most-channels, claim: direct, probe: {C: MANY, L: 2}}
  - {id: longest, claim: direct, probe: {C: 1, L: MANY}}
  - {id: largest, claim: direct, probe: {C: 128, L: MOST}}
  - {id: most-samples, claim: direct, probe: {N: MANY, C: 2, L: 2}}
