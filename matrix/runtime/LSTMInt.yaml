# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: LSTMInt
let:
  kernel_steps: x.shape[2] if batch_first != 0 else x.shape[1]
conditions:
  - id: prefetch
    use: recurrent-prefetch
    probes:
      given:
        # The inputs of this concatenation leave idle blocks, so that the hidden state gets one with room to spare.
        before:
          - &roomy
            op: iqCat
            parts: ["int8[1, 1024]", "int8[1, 1024]", "int8[1, 1024]", "int8[1, 1024]", "int8[1, 1024]"]
        x: int8[B, T, F]
        T: 16
  - use: state-outputs
  - id: dtype
    stage: run
    violation: unknown
    holds: x.dtype == 'int8' and o_bits in [None, 8] and parameter_bits in [None, 8]
    says: Input, output and weights must be 8 bits wide.
    advice: Set Linger's activation and weight bits to 8; needs retraining.
  - id: sequence
    stage: numerics
    holds: batch == 1 and not x.dynamic and steps == (x.shape[2] if batch_first != 0 else 1)
    shows: [x.shape, batch_first]
    says: The batch must be 1. With batch_first the steps must be as many as the features; without, there must be one.
    effect: The packer takes the wrong axis for time, so the output has the wrong length or the wrong order.
    advice: >-
      On arcs and venusa, keep the input as [1, steps, features] and set the node's batch_first to 0, for which they
      read axis 1 as time. Or pad a forward sequence at its end to as many steps as there are features.
    probes:
      given: {options: --dma_prefetch False, before: [*roomy], x: "int8[B, T, F]", T: 16, scale_iw: 1024}
      reject: [{T: 8}, {B: 2}, {T: t, options: "--dma_prefetch False -c t=8:16:8"}]
    cases:
      - since: "3.0.6"
        holds: batch == 1
        says: The batch must be 1.
        effect: Only the first sequence is computed.
        advice: Export with a batch of 1, and run the model once per sequence.
        probes: {accept: {T: 8}, reject: {B: 2}}
      - platforms: [arcs]
        since: "3.0.6"
        holds: >-
          batch == 1 and steps <= kernel_steps
          and (go_forward == 1 and hidden.uses == 0 and not hidden.is_output or least(steps) == kernel_steps)
        says: >-
          The batch must be 1, with batch_first, and the steps no more than the features; as many if it runs backward or
          its last state is used.
        effect: The kernel takes the features for the steps, or without batch_first the batch.
        advice: Use batch_first=True, and pad the sequence or the features with zeros until both are equally long.
        probes: {accept: [{}, {T: 15}], reject: [{B: 2}, {T: 17}, {T: 15, go_forward: 0}]}
  - id: extra-steps
    use: overrun
    platforms: [arcs]
    since: "3.0.6"
    when: steps < kernel_steps
    holds: kernel_steps * hidden_size <= y.room
    effect: The kernel runs a step for each feature, and in this model's plan the surplus results land on live data.
  - id: time-axis
    thinker: ">=3.0.6,<3.0.10"
    stage: numerics
    graph: loaded
    violation: unknown
    holds: y.shape == y.true_shape or all(reader == 'Dequant' for reader in y.consumers)
    shows: [y.shape, y.true_shape]
    says: Without batch_first the packer swaps the output's first two axes, which later nodes may take amiss.
    advice: Use batch_first=True.
  - id: state-scale
    stage: numerics
    holds: scale_o == scale_h
    says: Attributes scale_o and scale_h must be equal.
    effect: The kernel keeps the hidden state at scale_o, and so adds its bias at the wrong scale.
    advice: Let `lnnkb fix` give the readers scale_h, which is the scale of the values; no retraining is needed.
    probes:
      given:
        options: --dma_prefetch False
        before: [*roomy]
        x: int8[B, T, F]
        scale_iw: 1024
        T: 16
        operands: ["const int8[64, 16]", "const int8[64, 16]", "const int32[64]", "const int32[64] ~ 12000"]
      reject: {scale_h: 512}
  - id: coarse-gates
    platforms: [venus]
    thinker: <3.0.10
    stage: numerics
    holds: not has('has_hidden')
    shows: []
    says: The layer must come from a Linger before 3.0.8, which does not write has_hidden.
    effect: The kernel's gates have 7 bits and those of later Linger 15, so a fifth of the values are off by one step.
    advice: Use Thinker 3.0.10.
    probes:
      given: {before: [*roomy], x: "int8[1, 16, F]", scale_iw: 1024}
      reject: {has_hidden: 0}
  - id: cell-range
    platforms: [venus]
    since: "3.0.10"
    stage: numerics
    violation: unknown
    holds: steps == 1
    shows: [x.shape]
    says: The cell state must stay within -1 to 1, which only the data can tell beyond the first step.
    effect: The kernel saturates it there, and training does not.
    advice: Run `lnnkb gate` with a simulator on your own data.
  - id: state
    stage: numerics
    violation: unknown
    holds: len(inputs) == 5 and (cell is None or (cell.uses == 0 and not cell.is_output))
    says: The node must take no length or initial state, and its cell state must not be used.
    effect: The runtime keeps the cell state at a fixed scale, whatever the model says.
  - use: beyond-plan
    platforms: [venusa]
    holds: 4 * hidden_size <= hidden.end
    effect: >-
      The kernel uses its 8-bit hidden state as 32-bit scratch, and in this model's plan that state is the last buffer.
      On a board, the excess overwrites the firmware's own data.
    advice: Let `lnnkb fix` make room behind the state; no retraining is needed.
    probes:
      given: {x: "int8[1, 16, F]", scale_iw: 1024, options: --dma_prefetch False}
      accept: {before: [*roomy]}
      reject: {}
  - use: overrun
    platforms: [venus, venusa]
    holds: 40 * hidden_size <= workspace_room
    cases:
      - {platforms: [venus], since: "3.0.10", lifted: true}
      - platforms: [venusa]
        holds: 4 * hidden_size <= hidden.room
        effect: >-
          The kernel uses its 8-bit hidden state as 32-bit scratch, and in this model's plan the excess lands on live
          data.
proofs:
  - id: square
    claim: direct
    probe: {before: [*roomy], x: "int8[1, 16, F]", scale_iw: 1024, options: --dma_prefetch False}
  - id: backward
    claim: direct
    probe: {before: [*roomy], x: "int8[1, 16, F]", scale_iw: 1024, go_forward: 0, options: --dma_prefetch False}
  - id: one-step
    claim: direct
    probe: {before: [*roomy], x: "int8[1, 1, F]", batch_first: 0, options: --dma_prefetch False}
  - id: shared-weights
    claim: direct
    probe: {before: [*roomy], x: "int8[1, 16, F]", scale_iw: 1024, options: "-m params:share-mem"}
  - id: time-first
    claim: direct
    platforms: [venus, venusa]
    since: "3.0.6"
    probe: {before: [*roomy], x: "int8[24, 1, F]", scale_iw: 1024, batch_first: 0, options: --dma_prefetch False}
  - id: exact-gates
    claim: direct
    probe: {before: [*roomy], x: "int8[1, 16, F]", scale_iw: 512, has_hidden: 0, options: --dma_prefetch False}
    cases: [{platforms: [venus], thinker: <3.0.10, lifted: true}]
  - id: most-steps
    claim: direct
    probe:
      x: int8[B, T, F]
      T: =MANY // 8 + 1
      F: 4
      hidden_size: 4
      has_hidden: 0
      before: [*roomy]
      options: --dma_prefetch False
  - id: most-steps-first
    claim: direct
    probe:
      x: int8[MANY // 8 + 1, 1, F]
      F: 4
      hidden_size: 4
      batch_first: 0
      has_hidden: 0
      before: [*roomy]
      options: --dma_prefetch False
  - id: largest-square
    claim: direct
    probe:
      x: int8[B, T, F]
      T: =MANY // 64 + 1
      F: =MANY // 64 + 1
      scale_iw: 4096
      has_hidden: 0
      before: [*roomy]
      options: --dma_prefetch False
  - id: largest-output
    claim: direct
    probe:
      x: int8[B, T, F]
      T: =MANY // 64 + 1
      F: =MANY // 64 + 1
      hidden_size: 128
      scale_iw: 4096
      has_hidden: 0
      before: [*roomy]
      options: --dma_prefetch False
  - id: most-features
    claim: direct
    probe:
      x: int8[B, T, F]
      T: 1
      F: MANY
      hidden_size: 4
      batch_first: 0
      scale_iw: 8192
      has_hidden: 0
      before: [*roomy]
      options: --dma_prefetch False
  - id: most-units
    claim: direct
    probe:
      x: int8[B, T, F]
      T: 1
      hidden_size: MANY
      batch_first: 0
      has_hidden: 0
      before: [*roomy]
      options: --dma_prefetch False
