# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqDiv
let:
  by_scalar: b.rank == 0 and b.constant
  gain: scale_o * scale_y / scale_x
conditions:
  - id: kernel
    platforms: [venusa]
    since: "3.0.6"
    stage: run
    holds: "False"
    says: The kernel returns an error for every input.
    effect: It takes int32 only, and then misreads which memory the output lies in.
    advice: Multiply by the reciprocal.
    alternative: iqMul/direct
    refusal: 4000[02]
    probes: {reject: [{}, {x: "int32[4, 32]", b: "int32[] = 2", scale_y: 1}], only: reject, because: No graph runs.}
  - id: tensor-divisor
    stage: run
    holds: b.rank == 0 or (x.dtype == 'int32' and target.family != 'venus')
    shows: [b.shape, x.dtype]
    says: The divisor must be a scalar. Only int32 data on arcs and venusa can be divided by a tensor.
    advice: &reciprocal Multiply by the reciprocal.
    alternative: iqMul/direct
    refusal: SIGABRT|4000[02]
    probes: {accept: &by-two {b: "int8[] = 2", scale_y: 1}, reject: {}}
  - id: float-divisor
    when: by_scalar
    stage: run
    holds: b.dtype != 'float32'
    says: A scalar divisor must be an integer; Linger 1 exports it as a float.
    advice: *reciprocal
    alternative: iqMul/direct
    refusal: 40002|:-1
    probes: {given: *by-two, reject: {b: "float32[] = 2"}}
    cases: [{platforms: [arcs, venusa], since: "3.0.5", stage: numerics, refusal: ""}]
  - id: measured
    stage: run
    violation: unknown
    holds: by_scalar and x.dtype == 'int8' and b.dtype != 'float32' and 0 < gain <= 64 * b.values[0]
    shows: [x.dtype, b.dtype, b.shape]
    says: The data must be int8, and the divisor a positive integer constant that enlarges it at most 64 times.
    advice: *reciprocal
  - id: net-shift
    when: by_scalar
    stage: run
    holds: not gain <= b.values[0] < 2 * gain
    shows: [b.values, scale_x, scale_y, scale_o]
    says: The divisor and the change of scale must not cancel out.
    effect: The kernel has no branch for a shift of zero, and returns -1.
    advice: *reciprocal
    alternative: iqMul/direct
    refusal: ":-1"
    probes: {given: *by-two, reject: {scale_o: 64}}
    cases:
      - since: "3.0.5"
        stage: numerics
        effect: The kernel has no branch for a shift of zero, and writes nothing.
        refusal: ""
  - id: power-of-two
    when: by_scalar
    stage: numerics
    holds: is_power_of_two(b.values[0])
    shows: [b.values]
    says: The divisor must be a power of two.
    effect: The kernel only shifts, so a division by 3 is one by 2.
    advice: *reciprocal
    alternative: iqMul/direct
    probes: {given: *by-two, reject: {b: "int8[] = 3"}}
  - use: stated-width
    probes: {given: {b: "int8[] = 2", scale_y: 1, scale_o: 256}}
proofs:
  - {id: by-two, claim: direct, probe: *by-two}
  - id: most-channels
    claim: direct
    probe: {C: MANY, H: 1, W: 2, b: "int8[] = 2", scale_y: 1}
  - id: tallest
    claim: direct
    probe: {C: 1, H: MANY, W: 2, b: "int8[] = 2", scale_y: 1}
  - id: widest
    claim: direct
    probe: {C: 1, H: 2, W: MOST, b: "int8[] = 2", scale_y: 1}
