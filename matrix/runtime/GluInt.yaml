# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: GluInt
let:
  rows: prod(x.shape[:dim % x.rank])
conditions:
  - id: kernel
    platforms: [venus, arcs]
    stage: run
    holds: "False"
    says: It packs, but the runtime has no kernel for it.
    advice: Write a * torch.sigmoid(b) on the two halves; no retraining is needed.
    alternative: iqSigmoid/direct
    refusal: "40000"
    probes: {reject: {}, only: reject, because: No graph gives the right values.}
    cases:
      - platforms: [venus]
        since: "3.0.5"
        stage: numerics
        effect: It reports success and writes nothing.
        refusal: ""
      - platforms: [arcs]
        stage: numerics
        writes_astray: true
        says: The kernel is wrong for every input.
        effect: It never multiplies the two halves.
        refusal: ""
  - id: size
    platforms: [arcs, venusa]
    stage: run
    holds: align(rows, 8) * align(x.shape[dim], 2) <= 32768
    shows: [x.shape, dim]
    says: The rows, rounded up to 8, times their length must be at most 32768.
    advice: Process the sequence in shorter pieces.
    refusal: "[: ]-1"
    probes: {given: {T: 64, dim: 2}, accept: {F: 512}, reject: {F: 514}}
    cases: [{platforms: [venusa], since: "3.0.10", lifted: true}]
  - id: last-axis
    platforms: [venusa]
    thinker: <3.0.10
    stage: numerics
    holds: rows * x.shape[dim] == x.size
    shows: [dim, x.shape]
    says: The axis must be the last one that is longer than 1.
    effect: The kernel ignores the later axes.
    advice: Move the axis to the end with permute; no retraining is needed.
    probes: {accept: {dim: 2}, reject: {dim: 1}}
  - id: dtype
    platforms: [venusa]
    stage: numerics
    holds: x.dtype == 'int8' and o_bits == 8
    says: Input and output must be 8 bits wide.
    advice: Set Linger's activation bits to 8; needs retraining.
    probes: {given: {dim: 2}, reject: [{o_bits: 16}, {x: "int16[N, T, F]"}]}
    cases:
      - since: "3.0.10"
        holds: o_bits == 8
        says: The output must be 8 bits wide.
        probes: {reject: {o_bits: 16}}
  - use: overrun
    platforms: [venusa]
    thinker: <3.0.10
    holds: 7 * rows * x.shape[dim] <= workspace_room
    shows: [dim, x.shape, workspace_room]
    advice: Write dim as a positive number; for a negative one the packer reserves a single row.
  - id: measured-scale
    platforms: [venusa]
    stage: numerics
    violation: unknown
    holds: 1 <= scale_x <= 32768 and scale_o <= 256 * scale_x
    says: Attribute scale_x must be 1 to 32768, and scale_o at most 256 times that.
  - id: input-type
    platforms: [venusa]
    since: "3.0.10"
    stage: run
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: "40002"
proofs:
  - id: largest
    claim: direct
    platforms: [venusa]
    probe: {T: 64, F: 512, dim: 2}
  - {id: one-row, claim: direct, platforms: [venusa], probe: {T: 1, scale_o: 64}}
  - id: channels
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {dim: 1, T: 200, F: 200, options: --threshold4 4096}
  - id: dynamic
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {T: t, options: "-c t=8:64:8"}
  - {id: most-rows, claim: direct, probe: {T: MANY, F: 4, dim: 2}}
  - {id: most-samples, claim: direct, probe: {N: MANY, T: 1, F: 4, dim: 2}}
  - {id: longest-rows, claim: direct, probe: {T: 1, F: =2 * MANY, dim: 2}}
