# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqAdd
summary: Adds two quantized tensors, bringing both to the output's scale.
names: [QAdd]
origin:
  torch: [torch.add]
  onnx: [Add]
quantized: true
inputs: [x, b]
outputs:
  y: {scale: scale_o, packer_shape: "with_rank(x.shape, b.rank)"}
shape: broadcast
let:
  size_pairs: zip(with_rank(x.shape, b.rank), with_rank(b.shape, x.rank))
  staged_inputs: (1 if scale_x != scale_o or not x.shared else 0) + (1 if scale_y != scale_o or not b.shared else 0)
  staging_bytes: x.bytes * (staged_inputs // 2 if y.shared else max(staged_inputs, 1))
  stages_both: staged_inputs == 2 and (scale_x != scale_o or scale_y != scale_o)
  float_scalar: target.family == 'venus' and b.rank == 0 and b.dtype == 'float32'
  most_gain: 1 if target.family == 'venus' else 2 ** (8 * x.item_bytes - 2)
memory:
  workspace:
    value: staging_bytes
    cases:
      - {platforms: [venusa], value: "min(staging_bytes, constants.workspace_cap)"}
      - {thinker: ==3.0.6, value: "min(x.bytes, constants.workspace_cap) if target.family == 'venusa' else x.bytes"}
      - {thinker: ==3.0.6, when: stages_both or y.shared, value: 0}
      - {platforms: [arcs], since: "3.0.7", value: "min(staging_bytes, constants.workspace_cap)"}
      - platforms: [venusa]
        since: "3.0.7"
        value: min(x.bytes * ((1 if stages_both else 0) + (0 if y.shared else 1)), constants.workspace_cap)
      - platforms: [venusa]
        since: "3.1.0"
        value: min(x.bytes * (staged_inputs if y.shared else 2 if staged_inputs > 0 else 1), constants.workspace_cap)
      - {since: "3.1.0", when: float_scalar, value: 0}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    b: int8[N, C, H, W]
  attributes: {scale_x: =x.scale, scale_y: =32 if b.scale is None else b.scale, scale_o: =x.scale}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - use: platform-quant
    thinker: <3.0.10
  - id: quant-mode
    use: operand-rounding
  - use: dynamic-operand
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqAdd.py}]
  - use: broadcast
    holds:
      - all(left == right or left == 1 or right == 1 for left, right in size_pairs)
      - sum(1 for left, right in size_pairs if left != right) <= 1
    says: The shapes may differ on one axis only, where one of them is 1.
    advice: Give both operands the same shape. Fold a constant into the bias of the layer before.
    refusal: iqAdd does not support this type of broadcasting|Incompatible dimensions
    probes:
      accept: {b: "int8[1, 8, 1, 4]"}
      reject: [{b: "int8[1, 8, 1, 1]"}, {b: "int8[1, 8, 2, 4]"}]
    cases:
      - since: "3.1.0"
        holds: x.shape == b.shape or float_scalar
        says: The shapes must be equal; on venus the second operand may be a float scalar.
        refusal: broadcasting
        probes: {accept: {}, reject: {b: "int8[1, 8, 1, 4]"}}
  - use: scale-x
  - use: scale-y
  - use: scale-o
  - use: input-scale
  - id: operand-types
    thinker: ">=3.1.0"
    consequence: true
    holds: >-
      float_scalar or (x.dtype == b.dtype
      and x.dtype in (['int8', 'int16', 'int32'] if target.family == 'venusa' else ['int8']))
    shows: [x.dtype, b.dtype]
    says: Both operands must be int8; on venusa they may both be int16 or int32.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {b: "int16[1, 8, 4, 4]"}}
  - use: scale-shift
    holds: scale_o <= most_gain * (scale_x if float_scalar else min(scale_x, scale_y))
    says: The output's scale must not exceed an input's on venus, and elsewhere, for int8, 64 times that.
    probes: {accept: {}, reject: {scale_o: 4096}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqAdd.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqAdd.py}
