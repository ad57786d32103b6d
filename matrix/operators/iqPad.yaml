# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqPad
summary: Pads a quantized tensor.
inputs: [x, pads, "value?"]
outputs:
  y:
    packer_shape:
      cases:
        - thinker: <3.1.0
          when: pads.size == 2
          value: x.shape[:-2] + [x.shape[-2] + 2 * pads.values[0], x.shape[-1] + 2 * pads.values[1]]
attributes:
  mode: {type: string, default: constant}
shape: pad
let:
  padded_axes: "[axis for axis in range(x.rank) if x.shape[axis] != y.shape[axis]]"
memory:
  workspace:
    value: x.bytes
    cases:
      - {since: "3.0.6", value: y.bytes + (x.bytes if y.shared else y.bytes)}
      - since: "3.1.0"
        when: target.family != 'venusa' or x.rank != 4
        value: y.bytes if target.family == 'venusa' and not y.shared else 0
      - {platforms: [venus], since: "3.1.0", value: y.bytes}
  workspace_in:
    value: "'share-mem'"
    cases:
      - {thinker: <3.0.6, value: x.memory}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    pads: int64 = [0, 0, 1, 1, 0, 0, 1, 1]
    value: int8 = [0]
  attributes: {mode: constant}
claims:
  - id: streamed
    when: "'streamed' in marks"
    path: decomposition
    produces: [Transpose, iqCat, Slice]
    says: With --isstream it becomes a history input joined to the data, and a state output.
    probe: {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]", after: [{op: AvgPool2dInt}], options: --isstream split_h}
    probes: {platforms: [venus, arcs, venusa], because: On mars no pool packs.}
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_replace.py}]
  - id: direct
    path: end-to-end
    says: It has its own kernel. Linger 1 exports it; Linger 3 exports Pad.
conditions:
  - id: mode
    use: padding-mode
  - id: inputs
    use: padding-inputs
  - id: input
    use: padding-input
    thinker: <3.1.0
  - id: pads
    use: padding-amounts
  - id: stream
    when: options.isstream is not None
    where: with --isstream
    holds:
      - y.uses == 1
      - y.consumers[0] in constants.streamed_readers
      - x.rank in [3, 4]
      - len(padded_axes) == 1
      - padded_axes[0] >= x.rank - 2
      - pads.size == 2 * x.rank
    shows: [y.consumers, padded_axes]
    says: It must pad one of the last two axes only, for one convolution or pool.
    advice: Pad along time only, directly ahead of the layer.
    refusal: in op_replace.py:stream_convert
    probes:
      given: {after: [AvgPool2dInt], options: --isstream split_h}
      accept: {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]"}
      reject:
        - {pads: "int64 = [0, 0, 2, 2, 0, 0, 0, 0]"}
        - {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]", after: [Relu]}
        - {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]", as: padded, after: [AvgPool2dInt, {op: MaxPool, x: "@padded"}]}
      guards: ["x.rank in [3, 4]", "padded_axes[0] >= x.rank - 2", pads.size == 2 * x.rank]
      platforms: [venus, arcs, venusa]
      because: On mars no convolution or pool packs.
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_replace.py}]
    cases:
      - thinker: ">=3.0.8,<3.0.10"
        holds:
          - y.uses == 1
          - y.consumers[0] in constants.streamed_readers
          - x.rank in [3, 4]
          - pads.size == 2 * x.rank
        says: It must be read by one convolution or pool alone.
        probes:
          reject:
            - {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]", after: [Relu]}
            - {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]", as: padded, after: [AvgPool2dInt, {op: MaxPool, x: "@padded"}]}
          guards: ["x.rank in [3, 4]", pads.size == 2 * x.rank]
      - since: "3.0.10"
        holds:
          - x.rank in [3, 4]
          - len(padded_axes) == 1
          - padded_axes[0] >= x.rank - 2
          - pads.size == 2 * x.rank
        says: It must pad one of the last two axes only.
        probes: {reject: {pads: "int64 = [0, 0, 2, 2, 0, 0, 0, 0]"}}
  - id: stream-axes
    thinker: ">=3.0.8,<3.0.10"
    when: options.isstream is not None
    violation: unknown
    holds: len(padded_axes) == 1 and padded_axes[0] >= x.rank - 2
    shows: [padded_axes]
    says: lnnkb does not know how --isstream treats padding on several axes, or on an axis before the last two.
    advice: Pad along time only.
  - id: stream-residual
    when: options.isstream is not None and 'iqAdd' in x.consumers
    stage: numerics
    graph: loaded
    violation: unknown
    holds: all(amount == 0 for amount in pads.values[x.rank:])
    says: >-
      If there is padding at the end, --isstream replaces the first input of a residual sum, even if that is the wrong
      branch.
    advice: Pad at the start only, as a causal network does.
  - use: padded-input
  - use: padded-amounts
  - use: padded-axes
    when: x.rank == 4 or target.family != 'venusa'
  - use: padded-fill
    when: target.family == 'venusa' or mode != 'constant'
    where: on venusa, or unless the mode is constant
    probes: {given: {mode: reflect}}
  - use: padded-rank
  - id: shared-tensors
    use: padded-placement
  - id: large-map
    use: padded-area
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqPad.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_replace.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqPad.py}
