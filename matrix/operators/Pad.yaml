# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Pad
summary: Pads a tensor.
origin:
  torch: [F.pad, nn.ZeroPad2d, nn.ConstantPad1d, nn.ReflectionPad2d]
inputs: [x, "pads?", "value?", "axes?"]
outputs:
  y:
    packer_shape:
      cases:
        - since: "3.0.5"
          thinker: <3.1.0
          when: pads is not None and pads.size == 2 and x.rank > 1
          value: x.shape[:-2] + [x.shape[-2] + 2 * pads.values[0], x.shape[-1] + 2 * pads.values[1]]
attributes:
  mode: {type: string, default: constant}
shape: pad
memory:
  workspace:
    cases:
      - {since: "3.0.5", value: x.bytes}
      - {since: "3.0.6", value: y.bytes + (x.bytes if y.shared else y.bytes)}
      - since: "3.1.0"
        when: target.family != 'venusa' or x.rank != 4
        value: y.bytes if target.family == 'venusa' and not y.shared else 0
      - {platforms: [venus], since: "3.1.0", value: y.bytes}
  workspace_in:
    value: "'share-mem'"
    cases:
      - {thinker: ==3.0.5, value: x.memory}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    pads: int64 = [0, 0, 1, 1, 0, 0, 1, 1]
    value: float32[] = 0
  variants:
    - since: "3.0.5"
      probe: {mode: constant}
claims:
  - id: refused
    thinker: <3.0.5
    path: definition-only
    says: The packer refuses the Pad that Linger 3 writes for F.pad and the padding layers.
    advice: >-
      Use the padding of the convolution that follows.
      For a causal convolution, let it pad both ends, and slice off the extra outputs.
    alternative: Slice/direct
    refusal: Unknown enum name
  - id: direct
    since: "3.0.5"
    path: end-to-end
    says: The packer loads it as iqPad.
conditions:
  - id: mode
    use: padding-mode
    thinker: ">=3.0.5,<3.1.0"
  - id: inputs
    use: padding-inputs
    thinker: ">=3.0.5,<3.1.0"
  - id: input
    use: padding-input
    thinker: ">=3.0.5,<3.1.0"
  - id: pads
    use: padding-amounts
    thinker: ">=3.0.5,<3.1.0"
  - id: streaming
    since: "3.0.5"
    violation: unknown
    holds: options.isstream is None
    says: What streaming makes of a Pad is not modelled.
    advice: Use the padding of the convolution that follows.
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
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Pad.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqPad.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_model.py}
