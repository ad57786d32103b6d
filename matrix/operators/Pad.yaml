# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
operator: Pad
summary: Pads a tensor.
origin:
  torch: [F.pad, nn.ZeroPad2d, nn.ConstantPad1d, nn.ReflectionPad2d]
inputs: [x, "pads?", "value?", "axes?"]
attributes:
  mode: {type: string, default: constant}
shape: pad
memory:
  workspace:
    - platforms: [venus]
      thinker: ">=3.0.14"
      value: y.bytes
    - platforms: [venusa]
      thinker: ">=3.0.14"
      when: x.rank == 4
      value: y.bytes + (x.bytes if y.shared else y.bytes)
    - platforms: [venusa]
      thinker: ">=3.0.14"
      when: not y.shared
      value: y.bytes
example:
  inputs:
    x: int8[1, 8, 4, 4]
    pads: int64 = [0, 0, 1, 1, 0, 0, 1, 1]
    value: float32[] = 0
  variants:
    - thinker: ">=3.0.14"
      probe: {mode: constant}
claims:
  - id: refused
    thinker: <3.0.14
    path: definition-only
    says: The packer takes Pad for a quantized venus operator and asks for platform_quant, and no device lists it.
    advice: >-
      Use the padding of the convolution that follows.
      For a causal convolution, pad both ends there and slice the surplus off.
    alternative: Slice/direct
    refusal: Unknown enum name
  - id: direct
    thinker: ">=3.0.14"
    path: end-to-end
    says: The packer loads it as iqPad.
conditions:
  - use: padded-input
  - use: padded-amounts
  - use: padded-axes
    when: x.rank == 4 or target.family != 'venusa'
  - use: padded-fill
    when: target.family == 'venusa' or mode != 'constant'
    where: on venusa, or unless the mode is constant
    probes: {given: {mode: reflect}}
  - id: padded-rank
    platforms: [venus, arcs]
    thinker: ">=3.0.14"
    graph: rewritten
    holds: x.rank == 4 or (x.rank == 3 and target.family == 'arcs')
    shows: [x.rank]
    says: The input must have rank 4; on arcs, 3 will do.
    advice: Add leading axes before padding.
    refusal: ^AssertionError
    probes: {reject: {x: "int8[8, 4]", pads: "int64 = [1, 1, 1, 1]"}}
  - use: shared-tensors
    platforms: [venus]
  - use: shared-tensors
    platforms: [venusa]
    holds: x.shared
    says: The input must lie in shared memory.
    probes: {reject: {options: --threshold4 127}}
  - id: large-map
    platforms: [venusa]
    thinker: ">=3.0.14"
    violation: unknown
    holds: x.rank < 4 or x.shape[2] * x.shape[3] <= 16384
    says: The limit on the area of a larger map is not recorded.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Pad.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/iqPad.py}
  - {thinker: "3.0.14", file: tools/tpacker/load_model.py}
