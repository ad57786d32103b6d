# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Requant
conditions:
  - id: dtype
    stage: run
    tensor: x
    dtype: [int8]
    advice: Let the layer before it give 8 bits itself.
    refusal: 40002|:-1
  - id: widening
    when: o_bits > 8
    where: to a wider type
    stage: numerics
    holds: scale_x <= scale_o <= scale_x * 2 ** (o_bits - 8)
    says: Attribute scale_o must be at least scale_x, and leave room for the whole input range.
    effect: The kernel only shifts left, and does not saturate.
    advice: Change the scale at 8 bits first, and then widen.
    probes: {given: {o_bits: 32}, accept: {scale_o: 32}, reject: {scale_o: 16}}
  - id: gain
    when: o_bits == 8
    stage: numerics
    holds: scale_o <= 64 * scale_x
    says: Attribute scale_o must be at most 64 times scale_x.
    effect: The factor overflows its 8 bits.
    advice: Change the scale in two steps.
    probes: {accept: {scale_o: 2048}, reject: {scale_o: 4096}}
  - use: rounding
    when: scale_o < scale_x
proofs:
  - {id: coarser, claim: direct}
  - {id: to-int16, claim: direct, probe: {o_bits: 16, scale_o: 8192}}
  - {id: dynamic, claim: direct, probe: {H: t, options: "-c t=8:64:8"}}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 1, H: 2, W: MOST}}
