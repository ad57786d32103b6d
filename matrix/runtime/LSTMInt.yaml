# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: LSTMInt
conditions:
  - id: prefetch
    use: recurrent-prefetch
  - id: dtype
    stage: run
    violation: unknown
    holds: x.dtype == 'int8' and o_bits in [None, 8] and parameter_bits in [None, 8]
    says: Input, output and weights must be 8 bits wide.
    advice: Set Linger's activation and weight bits to 8; needs retraining.
  - id: sequence
    stage: numerics
    holds: x.shape[0] == 1 and not x.dynamic and x.shape[1] == (x.shape[2] if batch_first != 0 else 1)
    shows: [x.shape, batch_first]
    says: The batch must be 1. With batch_first the steps must be as many as the features; without, there must be one.
    effect: The packer takes the wrong axis for time, so the output has the wrong length or the wrong order.
    advice: >-
      On arcs and venusa, keep the input as [1, steps, features] and set the node's batch_first to 0, for which they
      read axis 1 as time. Or pad a forward sequence at its end to as many steps as there are features.
    probes:
      given: &roomy {options: --dma_prefetch False, before: [{op: iqAdd, C: 64, scale_o: 16}], x: "int8[1, T, F]"}
      accept: {T: 16}
      reject: {T: 8}
  - id: state-scale
    stage: numerics
    holds: scale_o == scale_h
    says: Attributes scale_o and scale_h must be equal.
    effect: The kernel keeps the hidden state at scale_o, and so adds its bias at the wrong scale.
    advice: Export again with Linger, which makes them equal.
    probes:
      given:
        <<: *roomy
        T: 16
        operands: ["const int8[64, 16]", "const int8[64, 16]", "const int32[64]", "const int32[64] ~ 30000"]
      reject: {scale_h: 512}
  - id: state
    stage: numerics
    violation: unknown
    holds: len(inputs) == 5 and (cell is None or (cell.uses == 0 and not cell.is_output))
    says: The node must take no length or initial state, and its cell state must not be used.
    effect: The runtime keeps the cell state at a fixed scale, whatever the model says.
  - use: overrun
    platforms: [venus]
    holds: 40 * hidden_size <= workspace_room
  - use: overrun
    platforms: [venusa]
    holds: 4 * hidden_size <= hidden.room
    effect: >-
      The kernel uses its 8-bit hidden state as 32-bit scratch, and in this model's plan the excess lands on live data.
proofs:
  - {id: square, claim: direct, probe: {<<: *roomy, T: 16}}
  - {id: backward, claim: direct, probe: {<<: *roomy, T: 16, go_forward: 0}}
  - {id: one-step, claim: direct, probe: {<<: *roomy, T: 1, batch_first: 0}}
  - id: shared-weights
    claim: direct
    probe: {<<: *roomy, T: 16, options: "-m params:share-mem"}
