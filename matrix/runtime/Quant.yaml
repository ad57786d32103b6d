# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Quant
conditions:
  - id: width
    where: where it stays in the graph
    stage: numerics
    attribute: data_bits
    one_of: [8]
    effect: The kernel writes 8-bit values into the wider output.
    advice: &on-host >-
      Quantize on the host. The packer removes a Quant at a graph input unless -s Remove_QuantDequant is given.
    probes: {given: &kept {options: -s Remove_QuantDequant, dequant: false}}
  - id: fractional-scale
    stage: numerics
    holds: scale_x >= 1
    says: Attribute scale_x must be at least 1.
    effect: The kernel shifts by a negative amount.
    advice: *on-host
    probes:
      given: {options: -s Remove_QuantDequant, dequant: false}
      accept: {scale_x: 1}
      reject: {scale_x: 0.25}
  - id: rounding
    stage: numerics
    violation: unknown
    holds: quant_mode is None or lower(quant_mode) == 'floor_add'
    says: Attribute quant_mode must be floor_add, which is how the kernel always rounds.
    advice: *on-host
proofs:
  - {id: kept, claim: direct, probe: *kept}
  - id: most-channels
    claim: direct
    probe: {C: MANY, H: 1, W: 2, options: -s Remove_QuantDequant, dequant: false}
  - id: tallest
    claim: direct
    probe: {C: 1, H: MANY, W: 2, options: -s Remove_QuantDequant, dequant: false}
  - id: widest
    claim: direct
    probe: {workspace: 16, C: 1, H: 2, W: MOST, options: -s Remove_QuantDequant, dequant: false}
