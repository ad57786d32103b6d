# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: LayerNormInt
let:
  scratch_bytes:
    - platforms: [venus]
      value: 8 * w.size
    - value: 27 * w.size + 8
  normal_scale:
    - when: scale_y_normal is not None
      value: scale_y_normal
    - when: op_type != 'LayerNormInt'
      value: scale_x
    - value: 1024
conditions:
  - id: bias
    stage: run
    holds: bias is not None
    says: The node must have a bias.
    advice: Give the layer a bias of zeros; no retraining is needed.
    refusal: SIGSEGV
    probes: {reject: {bias: null}}
  - id: weight-type
    platforms: [arcs, venusa]
    stage: numerics
    tensor: w
    dtype: [int8]
    advice: Set Linger's weight bits to 8; needs retraining.
  - id: weight-type
    platforms: [venus]
    stage: numerics
    tensor: w
    dtype: [int16]
    effect: The kernel reads any weights as 16-bit data.
    advice: Store the same weights as int16; no retraining is needed.
    probes:
      given: {T: 8}
      accept: &int16 {w: "const int16[F] ~ 100", parameter_bits: 16}
      reject: {}
  - &bias-scale
    id: bias-scale
    platforms: [arcs, venusa]
    when: normal_scale != 1024 and bias is not None
    stage: numerics
    holds: min(bias.values) == 0 and max(bias.values) == 0
    shows: [normal_scale]
    says: The bias must be stored at 1024 times the weights' scale.
    effect: >-
      Linger 3.0.4 stores it at scale_x times and 3.0.9 at 32768 times, so the runtime adds it too small or too large.
    advice: Rescale the stored bias, and set scale_y_normal to 1024; no retraining is needed.
    probes: &two-scales
      given: {T: 8, bias: "const int32[F] ~ 100000"}
      accept: {scale_y_normal: 1024}
      reject: {scale_y_normal: 32768}
  - <<: *bias-scale
    platforms: [venus]
    probes: {<<: *two-scales, given: {<<: *int16, T: 8, bias: "const int32[F] ~ 100000"}}
  - &batch
    id: batch
    platforms: [arcs, venusa]
    stage: numerics
    holds: prod(x.shape[:-3]) == 1
    shows: [x.shape]
    says: Only the last three axes may be longer than 1.
    effect: Only the first sample is computed.
    advice: Reshape the input to [1, rows, features]; no retraining is needed.
    probes: &two-samples {accept: {x: "int8[1, 2, 4, F]"}, reject: {x: "int8[2, 2, 4, F]"}}
  - <<: *batch
    platforms: [venus]
    probes: {<<: *two-samples, given: *int16}
  - id: rank
    stage: run
    violation: unknown
    holds: x.rank >= 3 or (x.rank == 2 and 2 * y.size <= y.room)
    shows: [x.shape]
    says: The input must have at least three axes.
    effect: The kernel computes twice the rows that there are, and in this model's plan the excess lands on live data.
    advice: Reshape the input to [1, rows, features]; no retraining is needed.
  - use: overrun
    holds: scratch_bytes <= workspace_room
  - id: shared-weights
    platforms: [arcs, venusa]
    stage: run
    violation: unknown
    holds: not w.shared
    shows: [w.memory]
    says: The weights must not lie in shared memory.
    effect: The kernel then uses the parameters behind its bias as scratch memory.
    advice: Leave -m params:share-mem out.
  - id: measured
    stage: numerics
    violation: unknown
    holds: >-
      x.dtype == 'int8' and o_bits in [None, 8] and parameter_bits != 4 and 4 <= w.size <= 362 and 1 <= scale_x <= 16384
      and scale_o <= min(1024 * scale_w, 128)
    shows: [x.dtype, o_bits, parameter_bits, w.size, scale_x, scale_o]
    says: Data and weights must have at least 8 bits, with 4 to 362 features, int8 data and scale_o at most 128.
    effect: With more features the sum of squares can overflow 32 bits.
proofs:
  - id: rows
    claim: direct
    platforms: [arcs, venusa]
    probe: {T: 8, bias: "const int32[F] ~ 50000"}
  - {id: widest, claim: direct, platforms: [arcs, venusa], probe: {T: 8, F: 362}}
  - id: int16-weights
    claim: direct
    platforms: [venus]
    probe: {<<: *int16, T: 8}
