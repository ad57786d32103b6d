# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Slice
conditions:
  - id: step
    stage: numerics
    holds: step == 1 or y.true_shape[axis] == y.shape[axis] == 1
    shows: [step]
    says: The step must be 1.
    effect: The kernel ignores it, and copies consecutive elements.
    advice: Index with a stored list of positions, which exports as Gather; no retraining is needed.
    alternative: Gather/direct
    probes: {reject: {steps: "int64 = [2]"}}
  - id: one-axis
    when: starts.size > 1
    stage: numerics
    holds: y.shape == y.true_shape and (steps is None or all(later == 1 for later in steps.values[1:]))
    shows: [axes.values, y.shape, y.true_shape]
    says: Only one axis may be cut.
    effect: The packer cuts the first and ignores the others.
    advice: Use one Slice per axis; no retraining is needed.
    probes:
      reject:
        - {starts: "int64 = [2, 1]", ends: "int64 = [6, 3]", axes: "int64 = [1, 2]", steps: "int64 = [1, 1]"}
        - {starts: "int64 = [2, 9]", ends: "int64 = [6, -9]", axes: "int64 = [1, 2]", steps: "int64 = [1, -1]"}
  - id: first-axis
    platforms: [venus]
    stage: numerics
    holds: axis % x.rank != 0
    shows: [axis]
    says: The first axis cannot be cut.
    effect: The kernel copies nothing.
    advice: Put an axis of length 1 in front with reshape, and cut the second; no retraining is needed.
    probes: {reject: {N: 8, axes: "int64 = [0]"}}
  - id: placement
    platforms: [arcs]
    stage: run
    holds: y.shared or axis % x.rank == 0
    shows: [y.memory, axis]
    says: The output must lie in shared memory, unless the first axis is cut.
    advice: Raise --threshold4, or name the tensor in -m as share-mem.
    refusal: "40000"
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: start
    stage: numerics
    violation: unknown
    holds: -length <= starts.values[0] < length
    says: The start must lie within the axis.
    effect: The kernel wraps it around where ONNX clamps it.
    advice: Write 0 for a start before the beginning.
  - id: real-start
    stage: numerics
    holds: contains(starts.dtype, 'int') or starts.values[0] == 0
    shows: [starts.dtype, starts.values]
    says: The start must be stored as an integer. Linger 3.0.9 stores a real number for a chunk behind a fixed reshape.
    effect: The kernel reads its bits as an integer, and cuts at the wrong place.
    advice: Write slices such as x[:, :8] and x[:, 8:] in place of chunk; no retraining is needed.
    probes: {reject: {starts: "float64 = [2.5]", ends: "float64 = [5]"}}
  - use: computed-size
    stage: numerics
    holds: not starts.from_dynamic_shape
    shows: [starts.name]
    probes:
      given:
        options: -c t=4:8:4
        before:
          - {op: Relu, H: t, as: map}
          - Shape
          - {op: Gather, indices: "int64 = [0]", axis: 0}
        x: "@map"
      reject: {starts: "@last"}
  - id: folded-reversal
    since: "3.0.8"
    when: step < 0 and all_constant
    stage: numerics
    graph: marked
    holds: y.shape == y.true_shape
    shows: [y.shape, y.true_shape]
    says: A reversed constant must not run to its first element, as the one does with which F.pad orders its amounts.
    effect: The packer drops that element, so F.pad loses the padding of the last axis and pads the wrong axes.
    advice: Fold the constants of the exported graph, or use the padding of the convolution that follows.
    probes:
      given:
        starts: int64 = [-1]
        axes: int64 = [0]
        steps: int64 = [-1]
        after:
          - {op: Transpose, perm: [1, 0]}
          - {op: Reshape, shape: "int64 = [-1]"}
          - {op: Pad, x: "int8[1, 1, 4, 4]", pads: "@last"}
      accept: {x: "int64[5, 2] = [9, 9, 1, 1, 1, 1, 0, 0, 0, 0]", ends: "int64 = [0]"}
      reject: {x: "int64[4, 2] = [1, 1, 1, 1, 0, 0, 0, 0]", ends: "int64 = [-9223372036854775807]"}
proofs:
  - {id: channels, claim: direct}
  - id: from-the-end
    claim: direct
    probe: {x: "int16[3, 5, 9]", starts: "int64 = [-4]", ends: "int64 = [99]", axes: "int64 = [-1]"}
  - id: first-axis
    claim: direct
    platforms: [arcs, venusa]
    probe: {N: 8, axes: "int64 = [0]"}
  - id: dynamic
    claim: direct
    probe: {C: t, options: "-c t=8:64:8"}
    cases: [{thinker: ==3.0.8, probe: {H: t, options: "-c t=8:64:8"}}]
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 4, H: MANY, W: 1, ends: "int64 = [3]"}}
  - id: widest
    claim: direct
    probe: {workspace: 16, C: 1, H: 1, W: MOST, ends: "int64 = [MOST]", axes: "int64 = [3]"}
  - id: largest
    claim: direct
    probe: {workspace: 16, H: MOST, W: 64, ends: "int64 = [MOST]", axes: "int64 = [2]"}
  - id: largest-input
    claim: direct
    probe: {workspace: 16, H: MOST, W: 64, ends: "int64 = [2]", axes: "int64 = [2]"}
  - id: largest-in-psram
    claim: direct
    probe: {C: MANY, H: 16, W: 16, ends: "int64 = [4]", options: "-m input:psram,anchor.out:psram"}
  - id: largest-from-psram
    claim: direct
    probe: {C: MANY, H: 16, W: 16, ends: "int64 = [MANY]", options: "-m input:psram,anchor.out:psram"}
