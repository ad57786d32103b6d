# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqTanh
conditions:
  - id: kernel
    platforms: [arcs, venusa]
    stage: numerics
    writes_astray: true
    holds: x.dtype == 'int32'
    says: The kernel takes int32, and the packer accepts only int16, so no tanh is computed correctly.
    effect: The kernel reads, and rescales in place, twice as many bytes as the input has.
    advice: Use ReLU, or on arcs a sigmoid; needs retraining.
    probes:
      reject: {}
      only: reject
      because: The packer refuses the one type that the kernel takes.
  - id: input-range
    platforms: [venus]
    stage: numerics
    holds: scale_x >= 2048
    says: Attribute scale_x must be at least 2048.
    effect: The kernel shifts by a negative amount.
    advice: Clamp the input to -16 to 16 during training, so that Linger picks a finer scale.
    probes: {reject: {x: "int16[N, F] @ 1024"}}
  - id: in-place
    platforms: [venus]
    when: scale_x != 2048
    stage: numerics
    violation: unknown
    holds: x.uses == 1 and not x.is_output and x.producer not in ['Reshape', 'Squeeze', 'Unsqueeze']
    shows: [x.consumers, x.producer]
    says: Nothing else may read the input's memory.
    effect: The kernel rescales its input in place.
    advice: Give the input the scale 2048.
  - use: q7-output
    platforms: [venus]
    advice: Give the output the scale 128; needs retraining.
proofs:
  - {id: plain, claim: direct, platforms: [venus], probe: {F: 4099}}
  - {id: fine, claim: direct, platforms: [venus], probe: {x: "int16[N, F] @ 32768"}}
  - id: dynamic
    claim: direct
    platforms: [venus]
    probe: {N: t, options: "-c t=8:64:8"}
  - {id: most-channels, claim: direct, probe: {x: "int16[1, MANY, 1, 2] @ 2048"}}
  - {id: tallest, claim: direct, probe: {x: "int16[1, 1, MANY, 2] @ 2048"}}
  - {id: widest, claim: direct, probe: {x: "int16[1, 1, 2, MOST] @ 2048"}}
