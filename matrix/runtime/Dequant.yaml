# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Dequant
conditions:
  - id: dtype
    where: where it stays in the graph
    stage: run
    tensor: x
    dtype: [int8]
    advice: &on-host >-
      Dequantize on the host. The packer removes a Dequant at a graph output unless -s Remove_QuantDequant is given.
    refusal: "30000"
    probes:
      given: &kept {options: -s Remove_QuantDequant}
      reject: {x: "int32[N, C, H, W]"}
  - id: fractional-scale
    stage: numerics
    holds: scale_o >= 1
    says: Attribute scale_o must be at least 1.
    effect: The kernel shifts by a negative amount.
    advice: *on-host
    probes:
      given: *kept
      accept: {before: [{op: Requant, x: "int8[4, 32] @ 2", scale_o: 1}]}
      reject: {before: [{op: Requant, x: "int8[4, 32] @ 2", scale_o: 0.25}]}
proofs:
  - {id: kept, claim: direct, probe: *kept}
  - id: most-channels
    claim: direct
    probe: {C: MANY, H: 1, W: 2, options: -s Remove_QuantDequant}
  - id: tallest
    claim: direct
    probe: {C: 1, H: MANY, W: 2, options: -s Remove_QuantDequant}
  - id: widest
    claim: direct
    probe: {workspace: 16, C: 1, H: 2, W: MOST, options: -s Remove_QuantDequant}
