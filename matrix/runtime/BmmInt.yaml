# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: BmmInt
conditions:
  - id: ranks
    platforms: [venus]
    stage: run
    holds: x.rank == b.rank
    says: Both operands must have the same number of dimensions.
    effect: The kernel returns an error.
    advice: &repeat Repeat the smaller operand, or use a Linear layer if it is a weight.
    refusal: ret = (-1|30000)
    probes: {reject: {b: "int8[K, M]"}}
  - id: batches
    stage: numerics
    holds: x.shape[:-2] == b.shape[:-2]
    shows: [x.shape, b.shape]
    says: Both operands must have the same batch; nothing is broadcast.
    advice: *repeat
    probes: {reject: {b: "int8[1, K, M]"}}
  - id: kernel-types
    platforms: [venus, arcs]
    stage: run
    holds: y.dtype == 'int8'
    says: The output must have 8 bits.
    effect: The kernel returns an error.
    advice: Quantize the product to 8 bits.
    refusal: ret = (-1|30000|40002)
    probes: {reject: {o_bits: 32}}
    cases:
      - platforms: [arcs]
        holds: y.dtype != 'int16'
        says: The output must have 8 or 32 bits.
        advice: Quantize the product to 8 or 32 bits.
        probes: {accept: {o_bits: 32}, reject: {o_bits: 16}}
  - id: integer-inputs
    platforms: [venusa]
    stage: run
    violation: unknown
    holds: x.dtype in ['int8', 'int16', 'int32']
    says: Only integer operands were measured.
  - use: rounding
  - use: luna-quant
  - use: long-shift
    holds: scale_x * scale_y / scale_o <= 2 ** 28
    shows: [scale_x, scale_y, scale_o]
proofs:
  - {id: batched, claim: direct}
  - {id: matrices, claim: direct, probe: {x: "int8[5, 19]", b: "int8[19, 3]"}}
  - {id: large, claim: direct, probe: {B: 1, R: 300, K: 250, M: 40, scale_o: 0.5}}
  - {id: stored-operand, claim: direct, probe: {b: "const int8[B, K, M]"}}
  - id: int16
    claim: direct
    platforms: [venusa]
    probe: {x: "int16[B, R, K]", b: "int16[B, K, M]", o_bits: 16, scale_o: 0.00390625}
  - id: int32
    claim: direct
    platforms: [venusa]
    probe: {x: "int32[B, R, K]", b: "int32[B, K, M]", o_bits: 32}
  - {id: most-batches, claim: direct, probe: {B: MANY, R: 8, K: 8, M: 8}}
  - {id: most-rows, claim: direct, probe: {B: 1, R: MANY, K: 4, M: 4}}
  - id: longest-sums
    claim: direct
    probe: {B: 1, R: 4, K: MANY, M: 4, scale_o: 0.0625}
  - {id: most-columns, claim: direct, probe: {B: 1, R: 4, K: 4, M: MANY}}
  - id: largest-input
    claim: direct
    probe: {B: MOST, R: 64, K: 64, M: 4, scale_o: 1}
  - {id: largest-output, claim: direct, probe: {B: MOST, R: 64, K: 4, M: 64}}
