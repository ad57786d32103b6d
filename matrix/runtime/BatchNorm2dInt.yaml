# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: BatchNorm2dInt
conditions:
  - id: placement
    use: norm-placement
  - id: input-scale
    use: norm-input-scale
  - use: per-channel
  - use: rounding
  - use: luna-quant
  - use: right-shift
  - use: long-shift
  - use: int8-output
proofs:
  - {id: plain, claim: direct}
  - {id: batch-of-odd-maps, claim: direct, probe: {N: 2, C: 5, H: 37, W: 51}}
  - id: psram
    claim: direct
    platforms: [venus]
    probe: {options: "-m input:psram,subject.out:psram"}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {C: 1, H: 2, W: MANY}}
  - {id: largest, claim: direct, probe: {C: MOST, H: 32, W: 32}}
