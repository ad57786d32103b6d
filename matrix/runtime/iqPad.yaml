# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: iqPad
let:
  befores: pads.values[:pads.size // 2]
conditions:
  - id: rank
    stage: run
    holds: x.rank == 4 and pads.size in [4, 6, 8]
    says: The input must have four axes, and pads 4, 6 or 8 numbers.
    advice: &concatenate Concatenate a stored tensor of the padding values; no retraining is needed.
    alternative: iqCat/direct
    refusal: ":30002"
    probes: {reject: {x: "int8[1, 8, 4]", pads: "int64 = [0, 0, 1, 0, 0, 1]"}}
  - id: value
    stage: run
    holds: value.values[0] == 0
    shows: [value.values]
    says: The padding value must be 0.
    advice: *concatenate
    alternative: iqCat/direct
    refusal: ":-1|:3000[02]|zero padding"
    probes: {reject: {value: "int8 = [3]"}}
  - &axes
    id: axes
    platforms: [venus]
    stage: run
    holds: x.shape[:-2] == y.shape[:-2]
    shows: [pads.values]
    says: Only height and width may be padded.
    advice: *concatenate
    alternative: iqCat/direct
    refusal: Unsupported padding
    probes: {given: &one-channel {C: 1}, reject: {pads: "int64 = [0, 1, 1, 1, 0, 0, 1, 1]"}}
  - <<: *axes
    platforms: [arcs, venusa]
    stage: numerics
    refusal: ""
  - id: constant-mode
    stage: numerics
    attribute: mode
    one_of: [constant]
    effect: The packer and the runtime number reflect and replicate the opposite way round.
    advice: Pad with zeros, or write the other mode's name on the node.
    probes: {given: *one-channel, reject: {mode: reflect}}
  - id: channels
    platforms: [arcs, venusa]
    stage: numerics
    simulator_only: true
    holds: x.shape[1] == 1
    says: The input must have one channel.
    effect: The kernel transposes its result in place, which scrambles it.
    advice: Let the next convolution or pool do the padding, or concatenate stored zeros; no retraining is needed.
    alternative: iqCat/direct
    probes: {accept: *one-channel, reject: {C: 2}}
  - id: sample
    stage: numerics
    holds: x.shape[0] == 1 and x.dtype == 'int8'
    says: The input must be int8, with a batch of 1.
    effect: Only the first sample is padded, and as 8-bit data.
    advice: Export with batch 1 and 8-bit activations.
    probes: {given: *one-channel, reject: {N: 2}}
  - id: size
    platforms: [venus]
    stage: run
    holds: prod(y.shape[1:]) <= 65536
    shows: [y.shape]
    says: The padded map must have at most 65536 values.
    advice: *concatenate
    alternative: iqCat/direct
    refusal: SIGSEGV
    probes: {given: {C: 16, H: 62}, accept: {W: 62}, reject: {W: 63}}
  - id: measured
    stage: run
    violation: unknown
    holds: x.shared and min(pads.values) >= 0 and max(befores) <= 127 and y.size <= 65536
    shows: [x.memory, pads.values, y.shape]
    says: The input must lie in shared memory, the pads be 0 to 127, and the output have at most 65536 values.
    advice: *concatenate
proofs:
  - id: one-channel
    claim: direct
    probe: {C: 1, H: 100, W: 100, pads: "int64 = [0, 0, 1, 2, 0, 0, 3, 0]"}
  - {id: channels, claim: direct, platforms: [venus], probe: {C: 16, H: 60, W: 60}}
  - id: runs
    claim: streamed
    platforms: [venus, arcs]
    reaches: ran
    probe: {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]", after: [AvgPool2dInt], options: --isstream split_h}
