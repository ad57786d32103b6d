# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqPad
conditions:
  - id: rank
    use: padding-rank
  - id: value
    use: padding-value
  - id: axes
    use: padding-axes
  - use: constant-mode
  - id: channels
    use: padding-channels
  - id: sample
    use: padding-sample
  - id: size
    use: padding-size
  - id: measured
    use: padding-measured
  - id: stream-history
    when: "'streamed' in marks"
    where: with --isstream
    stage: numerics
    graph: marked
    holds: x.rank == 4 and all(y.shape[axis] <= 2 * x.shape[axis] for axis in padded_axes)
    shows: [x.shape, y.shape]
    says: The input must have four axes, and a chunk at least as many frames as are padded.
    effect: >-
      The packer cuts the state from the chunk alone, and along axis 1, so it leaves in another shape than it enters.
    advice: Join the past frames in yourself with torch.cat, and return the last ones; no retraining is needed.
    refusal: enters as
    probes:
      given:
        pads: int64 = [0, 0, 0, 2, 0, 0, 0, 0]
        W: 6
        after: [{op: MaxPool, kernel_shape: [1, 3], strides: [1, 1]}]
        options: --isstream split_w
      accept: {W: 2}
      reject:
        - {W: 1}
        - {x: "int8[1, 8, 6]", pads: "int64 = [0, 0, 2, 0, 0, 0]", after: [{op: Conv1dInt, pads: [0, 0]}]}
proofs:
  - id: one-channel
    claim: direct
    probe: {C: 1, H: 100, W: 100, pads: "int64 = [0, 0, 1, 2, 0, 0, 3, 0]"}
  - {id: channels, claim: direct, platforms: [venus], probe: {C: 16, H: 60, W: 60}}
  - id: large
    claim: direct
    platforms: [venusa]
    since: "3.0.6"
    probe: {C: 16, H: 62, W: 63, options: --threshold4 4096}
  - id: runs
    claim: streamed
    probe:
      pads: int64 = [0, 0, 0, 2, 0, 0, 0, 0]
      W: 6
      after:
        - {op: MaxPool, kernel_shape: [1, 3], strides: [1, 1]}
        - {op: iqPad, pads: "int64 = [0, 0, 0, 1, 0, 0, 0, 0]"}
        - {op: MaxPool, kernel_shape: [1, 2], strides: [1, 1]}
      options: --isstream split_w
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {C: 1, H: 2, W: MANY}}
  - {id: largest, claim: direct, probe: {C: MOST, H: 60, W: 60}}
