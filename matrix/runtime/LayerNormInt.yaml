# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: LayerNormInt
let:
  scratch_bytes:
    value: 27 * w.size + 8
    cases:
      - {platforms: [venusa], since: "3.0.6", value: "2 * align(w.size, 2) + 8 * w.size"}
      - {platforms: [venus], value: 8 * w.size}
  kernel_normal_scale:
    value: 1024
    cases:
      - {platforms: [venusa], since: "3.0.10", value: 32768}
  normal_scale:
    value: 1024
    cases:
      - {when: op_type != 'LayerNormInt', value: scale_x}
      - {when: scale_y_normal is not None, value: scale_y_normal}
  trained_scale: normal_scale if scale_y_normal is not None or op_type == 'LayerNormInt' else 32768
conditions:
  - id: bias
    stage: run
    holds: bias is not None
    says: The node must have a bias.
    advice: Give the layer a bias of zeros; no retraining is needed.
    refusal: SIGSEGV
    probes: {given: &room {workspace: 1024}, reject: {bias: null}}
  - id: weight-type
    stage: numerics
    tensor: w
    dtype: [int8]
    advice: Set Linger's weight bits to 8; needs retraining.
    probes: {given: *room}
    cases:
      - platforms: [venus]
        dtype: [int16]
        says: The weights must be stored as int16.
        effect: The kernel reads any weights as 16-bit data.
        advice: Store the same weights as int16; no retraining is needed.
        probes:
          given: {T: 8, workspace: 1024}
          accept: &int16 {w: "const int16[F] ~ 100", parameter_bits: 16, workspace: 1024}
          reject: {}
  - id: bias-scale
    when: bias is not None
    stage: numerics
    holds: >-
      trained_scale == kernel_normal_scale
      and (normal_scale == kernel_normal_scale or all(value == 0 for value in bias.values))
    shows: [normal_scale]
    says: The layer must normalise at the scale 1024, and store its bias at 1024 times the weights' scale.
    effect: >-
      Linger 3.0.4 stores the bias at scale_x times and 3.0.9 at 32768 times, so the runtime adds it too small or too
      large. Without a bias, a value in a hundred is off by one step.
    advice: Rescale the stored bias, and set scale_y_normal to 1024; no retraining is needed.
    probes:
      given: {T: 8, bias: "const int32[F] ~ 100000", workspace: 1024}
      accept: {scale_y_normal: 1024}
      reject:
        - {scale_y_normal: 32768}
        - {scale_y_normal: 32768, T: 64, bias: "const int32[F] ~ 0"}
    cases:
      - platforms: [venus]
        probes:
          given: {w: "const int16[F] ~ 100", parameter_bits: 16, T: 8, bias: "const int32[F] ~ 100000", workspace: 1024}
      - platforms: [venusa]
        since: "3.0.10"
        says: The layer must normalise at the scale 32768, and store its bias at 32768 times the weights' scale.
        effect: Linger 3.0.4 stores the bias at scale_x times, so the runtime adds it too small.
        advice: Export with Linger 3.0.9; or rescale the stored bias, and set scale_y_normal to 32768.
        probes:
          accept:
            - {scale_y_normal: 32768}
            - {scale_y_normal: null, op_type: QLayerNorm, bias: "const int32[F] ~ 0"}
          reject: [{scale_y_normal: 1024}, {scale_y_normal: null, op_type: QLayerNorm}]
  - id: batch
    stage: numerics
    holds: prod(x.shape[:-3]) == 1
    shows: [x.shape]
    says: Only the last three axes may be longer than 1.
    effect: Only the first sample is computed.
    advice: Reshape the input to [1, rows, features]; no retraining is needed.
    probes: {given: *room, accept: {x: "int8[1, 2, 4, F]"}, reject: {x: "int8[2, 2, 4, F]"}}
    cases: [{platforms: [venus], probes: {given: *int16}}]
  - id: scratch-order
    platforms: [venusa]
    thinker: ">=3.0.6,<3.0.10"
    stage: numerics
    holds: "False"
    says: The kernel is wrong for every input.
    effect: Its scratch buffers overlap.
    advice: Use Thinker 3.0.10, or a BatchNorm; the latter needs retraining.
    probes:
      reject: {T: 8, workspace: 1024}
      only: reject
      because: No graph gives the right values.
  - id: rank
    stage: run
    violation: unknown
    holds: x.rank >= 3 or (x.rank == 2 and 2 * y.size <= y.room)
    shows: [x.shape]
    says: The input must have at least three axes.
    effect: The kernel computes twice the rows that there are, and in this model's plan the excess lands on live data.
    advice: Reshape the input to [1, rows, features]; no retraining is needed.
  - use: beyond-plan
    probes: {accept: *room, reject: {}}
    cases: [{platforms: [venus], probes: {accept: *int16}}]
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
    cases: [{platforms: [venusa], since: "3.0.6", lifted: true}]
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
    probe: {T: 8, bias: "const int32[F] ~ 50000", workspace: 1024}
    cases: &broken [{platforms: [venusa], thinker: ">=3.0.6,<3.0.10", reaches: ran}]
  - id: widest
    claim: direct
    platforms: [arcs, venusa]
    probe: {T: 8, F: 362, workspace: 10240}
    cases: *broken
  - id: int16-weights
    claim: direct
    platforms: [venus]
    probe: {w: "const int16[F] ~ 100", parameter_bits: 16, T: 8, workspace: 1024}
  - id: shared-weights
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {T: 8, F: 33, workspace: 1024, options: "-m params:share-mem"}
  - {id: most-rows, claim: direct, probe: {T: MANY, F: 8, workspace: 1024}}
  - id: most-planes
    claim: direct
    probe: {x: "int8[1, MOST, 2, F]", F: 8, workspace: 1024}
  - {id: largest, claim: direct, probe: {T: MOST, F: 362, workspace: 10240}}
  - id: most-rows-int16
    claim: direct
    platforms: [venus]
    probe: {x: "int8[1, 2, MANY, F]", F: 8, w: "const int16[F] ~ 100", parameter_bits: 16, workspace: 1024}
  - id: most-planes-int16
    claim: direct
    platforms: [venus]
    probe: {x: "int8[1, MANY, 2, F]", F: 8, w: "const int16[F] ~ 100", parameter_bits: 16, workspace: 1024}
  - id: largest-int16
    claim: direct
    platforms: [venus]
    probe: {T: MANY, F: 362, w: "const int16[F] ~ 100", parameter_bits: 16, workspace: 10240}
