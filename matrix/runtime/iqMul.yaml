# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqMul
let:
  takes_gate_path: x.rank == 4 and b.rank == 4 and b.shape[1:] == [x.shape[1], 1, 1]
conditions:
  - id: kernel
    platforms: [venusa]
    thinker: ">=3.0.6,<3.0.9"
    stage: run
    holds: x.dtype != b.dtype
    says: The kernel refuses operands of one dtype, and so every usual product.
    effect: Its test of the dtypes is the wrong way round.
    advice: Use another release of Thinker.
    refusal: "40002"
    probes: {reject: {}, only: reject, because: No graph gives the right values.}
  - id: output-scale
    stage: run
    holds: scale_o <= scale_x * scale_y
    says: Attribute scale_o must not exceed scale_x times scale_y.
    advice: Calibrate again on data that gives the product its real range; needs retraining.
    refusal: ":-1|30000"
    probes:
      given: {x: "int8[N, C, H, W] @ 2", b: "int8[N, C, H, W] @ 2"}
      accept: {scale_o: 4}
      reject: {scale_o: 8}
    cases: [{since: "3.0.9", when: real_factor, lifted: true}]
  - id: operands
    stage: numerics
    holds: x.size == y.size and (b.size == y.size or b.rank == 0 or takes_gate_path)
    shows: [x.shape, b.shape]
    says: The second input must have the first one's shape, be a scalar of rank 0, or be a [1, C, 1, 1] gate.
    effect: The kernel multiplies the two as flat arrays, and reads past the smaller one.
    advice: Write x * gate, not gate * x. Expand any other operand first, with expand_as. No retraining is needed.
    probes:
      accept: {b: "int8[N, C, 1, 1]"}
      reject: [{x: "int8[N, C, 1, 1]"}, {b: "int8[N, 1, H, W]"}]
  - id: gate
    when: takes_gate_path
    where: with a gate per channel
    stage: numerics
    holds: x.shape[0] == 1 and b.shape[0] == 1 and x.dtype == 'int8' and b.dtype == 'int8'
    shows: [x.shape, x.dtype, b.dtype]
    says: The batch must be 1 and both inputs int8.
    effect: Only the first sample is computed, and as 8-bit data.
    advice: Export with batch 1 and 8-bit activations.
    probes:
      given: {b: "int8[N, C, 1, 1]"}
      reject: [{N: 2}, {x: "int16[N, C, H, W]", b: "int16[N, C, 1, 1]"}]
  - id: gate-area
    platforms: [arcs, venus]
    when: takes_gate_path
    where: with a gate per channel
    stage: run
    holds: x.shape[2] * x.shape[3] <= 16384
    shows: [x.shape]
    says: The map must have at most 16384 pixels; the kernel spreads the gate over it in one step.
    advice: Expand the gate first, with expand_as; no retraining is needed.
    refusal: SIGSEGV
    # A few pixels more still run, within the alignment of the library's buffer.
    probes:
      given: {C: 2, H: 1, b: "int8[N, C, 1, 1]"}
      accept: {W: 16384}
      reject: {W: 16401}
    cases:
      - platforms: [venus]
        stage: numerics
        holds: x.shape[2] * x.shape[3] <= 32768
        says: The map must have at most 32768 pixels; the kernel spreads the gate over it in one step.
        refusal: ""
        probes: {accept: {W: 32768}, reject: {W: 32769}}
  - use: overrun
    when: takes_gate_path
    where: with a gate of more channels than the map has pixels
    holds: gates_channels and x.shared and x.size + x.shape[1] <= workspace_room
    shows: [x.shape, x.memory, workspace_room]
    advice: Expand the gate first, with expand_as; no retraining is needed.
  - id: dtype
    platforms: [arcs]
    stage: numerics
    writes_astray: true
    tensor: x
    dtype: [int8]
    effect: The runtime picks the kernel of another width.
    advice: Set Linger's activation bits to 8; needs retraining.
    probes: {reject: {x: "int16[N, C, H, W]", b: "int16[N, C, H, W]"}}
  - id: wide-overrun
    platforms: [arcs]
    stage: run
    violation: unknown
    holds: x.dtype == 'int8' or y.shared
    shows: [x.dtype, y.memory]
    says: An output wider than 8 bits must lie in shared memory.
    effect: The kernel of the wrong width writes past its output, which in PSRAM can hit the runtime's own tables.
    advice: Set Linger's activation bits to 8; needs retraining.
  - id: same-dtype
    when: b.rank > 0
    stage: numerics
    writes_astray: true
    holds: x.dtype == b.dtype
    says: Both inputs must have the same dtype.
    advice: Give both branches the same activation bits; needs retraining.
    probes: {reject: {b: "int16[N, C, H, W]"}}
    cases: [{platforms: [venusa], since: "3.0.9", lifted: true}]
  - id: operand-width
    platforms: [venusa]
    since: "3.0.9"
    when: not real_factor
    stage: run
    holds: x.dtype == b.dtype and (x.dtype == 'int8' or (x.dtype == 'int16' and not takes_gate_path))
    shows: [x.dtype, b.dtype]
    says: Both inputs must be int8, or without a gate per channel both int16.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: "40002"
    probes: {reject: [{b: "int16[N, C, H, W]"}, {x: "int32[4, 32]", b: "int32[4, 32]"}]}
  - id: float-scalar
    when: b.rank == 0 and b.constant
    stage: numerics
    writes_astray: true
    holds: b.dtype != 'float32' or (scale_y == 1 and b.values[0] == int(b.values[0]))
    shows: [b.dtype, b.values, scale_y]
    says: A scalar factor must be quantized.
    effect: The kernel cuts a float factor to a whole number, and then divides by scale_y.
    advice: Export with Linger 3.0.9, which quantizes the scalar; or fold the factor into the layer before.
    probes: {accept: {b: "int8[] = 16"}, reject: {b: "float32[] = 0.5"}}
    cases:
      - platforms: [venus]
        thinker: <3.0.9
        stage: run
        holds: b.dtype != 'float32'
        shows: [b.dtype]
        effect: ""
        refusal: "40002"
      - since: "3.0.9"
        holds: b.dtype != 'float32' or (scale_y == 1 and b.values[0] in range(1, 128))
        effect: The packer drops the factor's sign and all but its last 8 bits, and the kernel then divides by scale_y.
  - id: scalar
    when: b.rank == 0
    stage: run
    violation: unknown
    holds: b.dtype == 'int8'
    says: A scalar factor must be int8.
    effect: Depending on the platform, other types are refused or cut to an integer.
    advice: Export with Linger 3.0.9, which quantizes the scalar.
  - use: rounding
    when: scale_o < scale_x * scale_y
  - use: stated-width
  - use: second-scale
  - use: sizes-vary-alike
proofs:
  - {id: same-shape, claim: direct, probe: {C: 16, H: 64, W: 64}}
  - {id: gate, claim: direct, probe: {H: 16, W: 16, b: "int8[N, C, 1, 1]"}}
  - id: expanded-gate
    claim: direct
    probe:
      before: [{op: Expand, x: "int8[1, 64, 1, 1]", shape: "int64 = [1, 64, 2, 2]"}]
      x: int8[1, 64, 2, 2]
      b: "@last"
  - {id: scalar, claim: direct, probe: {b: "int8[] = -77"}}
  - id: int16
    claim: direct
    platforms: [venus, venusa]
    probe: {x: "int16[4, 32]", b: "int16[4, 32]"}
  - id: dynamic
    claim: direct
    probe: {H: t, options: "-c t=8:64:8"}
    cases: [{platforms: [venusa], thinker: ">=3.0.6,<3.0.9", lifted: true}]
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 1, H: 2, W: MOST}}
