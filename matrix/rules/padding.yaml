# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
# iqPad, and the Pad that the packer loads as iqPad. Each defines padded_axes.
conditions:
  - id: padding-mode
    holds: has('mode') and mode in ['constant', 'reflect', 'replicate']
    says: The node must carry mode, as constant, reflect or replicate.
    advice: Use one of these modes.
    refusal: "Invalid mode|Missing required attribute: mode"
    probes: {reject: [{mode: edge}, {mode: null}]}
  - id: padding-inputs
    holds: len(inputs) == 3
    shows: [len(inputs)]
    says: The node must have three inputs, of which the last is the fill value.
    advice: Pass value=0 to F.pad.
    refusal: iqPad operator must have exactly three inputs
    probes: {reject: {value: null}}
  - id: padding-input
    tensor: x
    rank: [2, 3, 4]
    advice: Merge leading axes before padding.
    refusal: Input shape must be between 1D and 4D
  - id: padding-amounts
    consequence: true
    tensor: pads
    constant: true
    effect: F.pad exports its amounts through a Transpose, which the packer does not fold.
    advice: Fold the constants of the exported graph, or use the padding of the convolution that follows.
    refusal: TypeError in iqPad.py:infer_tensor
    probes: {reject: {pads: "raw int64[8]"}}
    cases: [{since: "3.0.8", effect: "", advice: Write the amounts as numbers.}]
  - id: padded-rank
    platforms: [venus, arcs]
    thinker: ">=3.1.0"
    graph: rewritten
    holds: x.rank == 4 or (x.rank == 3 and target.family == 'arcs')
    shows: [x.rank]
    says: The input must have rank 4; on arcs, 3 will do.
    advice: Add leading axes before padding.
    refusal: ^AssertionError
    probes: {reject: {x: "int8[8, 4]", pads: "int64 = [1, 1, 1, 1]"}}
  - id: padded-placement
    platforms: [venus, venusa]
    thinker: ">=3.1.0"
    graph: rewritten
    holds: x.shared and (y.shared or target.family == 'venusa')
    shows: [x.memory, y.memory]
    says: The input must lie in shared memory, and on venus the output too.
    advice: Raise --threshold4, or name the tensors in -m.
    refusal: ^AssertionError
    probes: {reject: {options: --threshold4 127}}
  - id: padded-area
    platforms: [venusa]
    thinker: ">=3.1.0"
    violation: unknown
    holds: x.rank < 4 or x.shape[2] * x.shape[3] <= constants.pad_pixels
    says: The limit on the area of a larger map is not recorded.
  - id: padding-rank
    stage: run
    holds: x.rank == 4 and pads.size in [4, 6, 8]
    says: The input must have four axes, and pads 4, 6 or 8 numbers.
    advice: &concatenate Concatenate a stored tensor of the padding values; no retraining is needed.
    alternative: iqCat/direct
    refusal: 3000[02]|:-1
    probes:
      reject:
        - {x: "int8[1, 8, 4]", pads: "int64 = [0, 0, 1, 0, 0, 1]"}
        - {pads: "int64 = [1, 1]"}
  - id: padding-value
    stage: run
    holds: value.values[0] == 0
    shows: [value.values]
    says: The padding value must be 0.
    advice: *concatenate
    alternative: iqCat/direct
    refusal: ":-1|3000[02]|zero padding"
    probes: {reject: {value: "int8 = [3]"}}
  - id: padding-axes
    stage: numerics
    holds: x.shape[:-2] == y.shape[:-2]
    shows: [pads.values]
    says: Only height and width may be padded.
    advice: *concatenate
    alternative: iqCat/direct
    probes: {given: &one-channel {C: 1}, reject: {pads: "int64 = [0, 1, 1, 1, 0, 0, 1, 1]"}}
    cases: [{platforms: [venus], stage: run, refusal: Unsupported padding}]
  - id: constant-mode
    stage: numerics
    attribute: mode
    one_of: [constant]
    effect: The packer and the runtime number reflect and replicate the opposite way round.
    advice: Pad with zeros, or write the other mode's name on the node.
    probes: {given: *one-channel, reject: {mode: reflect}}
    cases:
      - platforms: [venusa]
        since: "3.0.6"
        effect: >-
          The runtime takes the packer's code for reflect as replicate, and the reverse.
          It also leaves the right edge unfilled.
        advice: Pad with zeros.
  - id: padding-channels
    platforms: [arcs, venusa]
    stage: numerics
    simulator_only: true
    holds: x.shape[1] == 1
    says: The input must have one channel.
    effect: The kernel transposes its result in place, which scrambles it.
    advice: Let the next convolution or pool do the padding, or concatenate stored zeros; no retraining is needed.
    alternative: iqCat/direct
    probes: {accept: *one-channel, reject: {C: 2}}
    cases: [{platforms: [venusa], since: "3.0.6", lifted: true}]
  - id: padding-sample
    stage: numerics
    holds: x.shape[0] == 1 and x.dtype == 'int8'
    says: The input must be int8, with a batch of 1.
    effect: Only the first sample is padded, and as 8-bit data.
    advice: Export with batch 1 and 8-bit activations.
    probes: {given: *one-channel, reject: [{N: 2}, {x: "int16[N, C, H, W]"}]}
  - id: padding-size
    platforms: [venus]
    stage: run
    holds: prod(y.shape[1:]) <= constants.pad_values
    shows: [y.shape]
    says: The padded map must have at most {constants.pad_values} values.
    advice: *concatenate
    alternative: iqCat/direct
    refusal: SIGSEGV
    probes: {given: {C: 16, H: 62}, accept: {W: 62}, reject: {W: 63}}
  - id: padding-measured
    stage: run
    violation: unknown
    holds:
      - x.shared
      - min(pads.values) >= 0
      - max(pads.values[:pads.size // 2]) <= 127
      - y.size <= constants.pad_values
    shows: [x.memory, pads.values, y.shape]
    says: >-
      The input must lie in shared memory, the pads must be 0 to 127, and the output must have at most
      {constants.pad_values} values.
    advice: *concatenate
    cases:
      - platforms: [venusa]
        since: "3.0.6"
        holds: min(pads.values) >= 0 and max(pads.values) <= 127
        shows: [pads.values]
        says: The pads must be 0 to 127.
