# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: ShuffleChannel
conditions:
  - id: axis
    platforms: [venus]
    stage: run
    holds: axis in [1, 3] and x.shape[axis] % groups == 0
    says: The axis must be 1 or 3, and its length a multiple of groups.
    advice: Shuffle the channel axis.
    refusal: SIGABRT
    probes: {accept: {axis: 3}, reject: [{axis: 2}, {groups: 3}]}
proofs:
  - {id: channels, claim: direct, platforms: [venus], probe: {N: 2}}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 4, H: MANY, W: 1}}
  - {id: widest, claim: direct, probe: {C: 4, H: 1, W: MOST}}
