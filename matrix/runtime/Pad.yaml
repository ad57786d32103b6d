# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Pad
conditions:
  - id: rank
    use: padding-rank
    since: "3.0.5"
  - id: value
    use: padding-value
    since: "3.0.5"
    stage: numerics
    effect: The kernel reads the first byte of the float. It pads with zeros, or for some values returns an error.
    refusal: ""
    probes: {given: {C: 1}, reject: {value: "float32[] = 1"}}
  - id: axes
    use: padding-axes
    since: "3.0.5"
  - use: constant-mode
    since: "3.0.5"
  - id: channels
    use: padding-channels
    since: "3.0.5"
  - id: sample
    use: padding-sample
    since: "3.0.5"
  - id: size
    use: padding-size
    since: "3.0.5"
  - id: measured
    use: padding-measured
    since: "3.0.5"
proofs:
  - {id: one-channel, claim: direct, since: "3.0.5", probe: {C: 1, H: 100, W: 100}}
  - id: channels
    claim: direct
    platforms: [venus]
    since: "3.0.5"
    probe: {C: 16, H: 60, W: 60}
  - id: large
    claim: direct
    platforms: [venusa]
    since: "3.0.6"
    probe: {C: 3, H: 150, W: 151}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {C: 1, H: 2, W: MANY}}
  - {id: largest, claim: direct, probe: {C: MOST, H: 60, W: 60}}
