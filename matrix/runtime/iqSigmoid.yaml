# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqSigmoid
conditions:
  - id: dtype
    platforms: [arcs, venusa]
    stage: numerics
    tensor: x
    dtype: [int8]
    effect: The kernel reads any input as 8-bit data.
    advice: Set Linger's activation bits to 8; needs retraining.
    cases:
      - platforms: [venusa]
        probes: {only: reject, because: No sigmoid of a usual scale is right.}
      - {platforms: [venusa], since: "3.0.5", lifted: true}
      - {since: "3.0.6", lifted: true}
  - id: input-range
    platforms: [venus, venusa]
    stage: numerics
    holds: scale_x >= 2048
    says: Attribute scale_x must be at least 2048.
    effect: The kernel takes a coarser input for one of scale 2048.
    advice: Clamp the input to -16 to 16 during training, so that Linger picks a finer scale.
    probes: {reject: {x: "int16[N, F] @ 1024"}}
    cases:
      - {platforms: [venus], since: "3.0.6", lifted: true}
      - platforms: [venusa]
        holds: scale_x >= 8192
        says: The kernel is wrong for every input scale below 8192, and so for every trained model.
        effect: Its scaling factor overflows 16 bits, and the output is nearly constant.
        advice: Where the sigmoid gates another tensor, use nn.GLU on the last axis. Otherwise apply it on the host.
        alternative: GluInt/direct
        probes:
          reject: {}
          only: reject
          because: A larger scale leaves the sigmoid no range to be told from a constant.
      - {platforms: [venusa], since: "3.0.9", lifted: true}
  - use: overrun
    platforms: [venusa]
    thinker: <3.0.6
    when: scale_x >= 8192
    holds: 6 * x.size <= workspace_room
  - id: measured-scale
    stage: numerics
    violation: unknown
    holds: 1 <= scale_x <= 32768
    says: Attribute scale_x must be 1 to 32768.
    cases:
      - {platforms: [venus], thinker: <3.0.6, lifted: true}
      - {platforms: [venusa], thinker: <3.0.9, lifted: true}
  - use: q7-output
    cases: [{platforms: [venusa], thinker: <3.0.9, lifted: true}]
proofs:
  - id: plain
    claim: direct
    probe: {F: 4099}
    cases: &mended [{platforms: [venusa], thinker: <3.0.9, lifted: true}]
  - id: coarse
    claim: direct
    platforms: [arcs, venusa]
    probe: {x: "int8[4, 256] @ 1"}
    cases: *mended
  - {id: fine, claim: direct, platforms: [venus], probe: {x: "int16[N, F] @ 32768"}}
  - id: shifted-left
    claim: direct
    platforms: [venus]
    since: "3.0.6"
    probe: {x: "int16[1, 640] @ 32"}
  - {id: runs, claim: direct, platforms: [venusa], thinker: <3.0.9, reaches: ran}
  - id: in-pieces
    claim: direct
    platforms: [venusa]
    since: "3.0.9"
    probe: {F: 70001, options: --threshold4 4096}
  - id: dynamic
    claim: direct
    probe: {F: t, options: "-c t=8:64:8"}
    cases: *mended
  - {id: most-channels, claim: direct, probe: {x: "int8[1, MANY, 1, 2]"}}
  - {id: tallest, claim: direct, probe: {x: "int8[1, 1, MANY, 2]"}}
  - {id: widest, claim: direct, probe: {x: "int8[1, 1, 2, MOST]"}}
  - id: most-channels-int16
    claim: direct
    platforms: [venus]
    probe: {x: "int16[1, MANY, 1, 2] @ 2048"}
  - id: tallest-int16
    claim: direct
    platforms: [venus]
    probe: {x: "int16[1, 1, MANY, 2] @ 2048"}
  - id: widest-int16
    claim: direct
    platforms: [venus]
    probe: {x: "int16[1, 1, 2, MOST] @ 2048"}
