# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Reshape
conditions:
  - id: same-size
    stage: numerics
    violation: unknown
    holds: x.size == y.size or x.shape != x.true_shape
    shows: [x.shape, y.shape]
    says: The new shape must hold as many elements as the input; the packer does not check it.
    advice: Export again at the input size that will be used.
  - id: fixed-target
    when: x.dynamic
    stage: numerics
    violation: unknown
    holds: y.dynamic or least(x.size) == y.size
    shows: [x.shape, y.shape]
    says: The new shape is fixed, so it fits the dynamic input at one size only; the packer does not check it.
    advice: Write -1 for the axis that varies, or export at a fixed size.
proofs:
  - {id: in-place, claim: direct, probe: {after: [Relu]}}
  - id: to-psram
    claim: direct
    probe: {x: "int16[2, 3, 5]", options: "-m subject.out:psram"}
  - id: dynamic
    claim: direct
    probe: {H: t, after: [Relu], options: "-c t=8:64:8"}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 1, H: 2, W: MOST}}
