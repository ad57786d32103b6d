# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: iqAdd
summary: Adds two quantized tensors, bringing both to the output's scale.
names: [QAdd]
origin: {torch: [torch.add], onnx: [Add]}
quantized: true
inputs: [x, b]
outputs:
  y:
    scale: scale_o
    packer_shape: with_rank(x.shape, b.rank)
shape: broadcast
let:
  size_pairs: zip(with_rank(x.shape, b.rank), with_rank(b.shape, x.rank))
  staged_inputs: (1 if scale_x != scale_o or not x.shared else 0) + (1 if scale_y != scale_o or not b.shared else 0)
  staging_bytes: x.bytes * (staged_inputs // 2 if y.shared else max(staged_inputs, 1))
memory:
  workspace:
    - platforms: [venusa]
      value: min(staging_bytes, 65536)
    - value: staging_bytes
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
  - use: quant-mode
    required: false
    probes: {reject: {quant_mode: other}}
  - id: broadcast
    holds: >-
      all(left == right or left == 1 or right == 1 for left, right in size_pairs)
      and sum(1 for left, right in size_pairs if left != right) <= 1
    shows: [x.shape, b.shape]
    says: The shapes may differ on one axis only, where one of them is 1.
    advice: Give both operands the same shape. Fold a constant into the bias of the layer before.
    refusal: iqAdd does not support this type of broadcasting
    probes: {accept: {b: "int8[1, 8, 1, 4]"}, reject: {b: "int8[1, 8, 1, 1]"}}
  - use: scale-x
  - use: scale-y
  - use: scale-o
  - use: input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqAdd.py}
