# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: iqSigmoid
conditions:
  - &dtype
    id: dtype
    platforms: [arcs]
    stage: numerics
    tensor: x
    dtype: [int8]
    effect: The kernel reads any input as 8-bit data.
    advice: Set Linger's activation bits to 8; needs retraining.
  - <<: *dtype
    platforms: [venusa]
    probes: {only: reject, because: No sigmoid of a usual scale is right.}
  - id: input-range
    platforms: [venusa]
    stage: numerics
    holds: scale_x >= 8192
    says: The kernel is wrong for every input scale below 8192, and so for every trained model.
    effect: Its scaling factor overflows 16 bits, and the output is nearly constant.
    advice: Where the sigmoid gates another tensor, use nn.GLU on the last axis. Otherwise apply it on the host.
    alternative: GluInt/direct
    probes:
      reject: {}
      only: reject
      because: A larger scale leaves the sigmoid no range to be told from a constant.
  - use: overrun
    platforms: [venusa]
    when: scale_x >= 8192
    holds: 6 * x.size <= workspace_room
  - id: input-range
    platforms: [venus]
    stage: numerics
    holds: scale_x >= 2048
    says: Attribute scale_x must be at least 2048.
    effect: The kernel takes a coarser input for one of scale 2048.
    advice: Clamp the input to -16 to 16 during training, so that Linger picks a finer scale.
    probes: {reject: {x: "int16[N, F] @ 1024"}}
  - id: measured-scale
    platforms: [arcs]
    stage: numerics
    violation: unknown
    holds: 1 <= scale_x <= 32768
    says: Attribute scale_x must be 1 to 32768.
  - use: q7-output
    platforms: [venus, arcs]
proofs:
  - {id: plain, claim: direct, platforms: [venus, arcs], probe: {F: 4099}}
  - {id: coarse, claim: direct, platforms: [arcs], probe: {x: "int8[4, 256] @ 1"}}
  - {id: fine, claim: direct, platforms: [venus], probe: {x: "int16[N, F] @ 32768"}}
  - {id: runs, claim: direct, platforms: [venusa], reaches: ran}
  - id: dynamic
    claim: direct
    platforms: [venus, arcs]
    probe: {F: t, options: "-c t=8:64:8"}
