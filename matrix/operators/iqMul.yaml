# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqMul
summary: Multiplies two quantized tensors element by element.
names: [QMul]
origin:
  torch: [torch.mul]
  onnx: [Mul]
quantized: true
inputs: [x, b]
outputs:
  y:
    dtype:
      cases:
        - {since: "3.0.11", value: int_type(8 if o_bits is None else o_bits)}
    scale: scale_o
    packer_shape:
      cases:
        - thinker: <3.1.0
          when: x.dynamic and b.dynamic
          value: >-
            [int(size) if is_dynamic(pair[0]) and is_dynamic(pair[1]) and far(pair[0]) != far(pair[1])
            else size for size, pair in zip(y.true_shape, size_pairs)]
shape: broadcast
let:
  size_pairs: zip(with_rank(x.shape, b.rank), with_rank(b.shape, x.rank))
  gates_channels: x.rank == 4 and b.rank == 4 and b.shape == x.shape[:2] + [1, 1] and x.shape[2] * x.shape[3] > 1
  per_channel: x.rank == 4 and b.rank == 4 and b.shape[1:] == [x.shape[1], 1, 1] and b.shape[0] in [1, x.shape[0]]
  real_factor: b.rank == 0 and b.dtype == 'float32' and b.constant
  outside: (0 if x.shared else 1) + (0 if y.shared else 1)
  pixels: x.shape[2] * x.shape[3]
  staged_bytes:
    value: x.size * x.item_bytes * (outside + (0 if b.rank == 0 or b.shared else 1))
    cases:
      - when: per_channel
        value: (1 + x.shape[1] * (1 + outside)) * x.shape[2] * x.shape[3] + (0 if b.shared else x.shape[1])
memory:
  workspace:
    value: (x.shape[1] + 1) * x.shape[2] * x.shape[3] if gates_channels else 0
    cases:
      - {since: "3.0.11", when: per_channel, value: "(x.shape[1] + 1) * pixels"}
      - {platforms: [arcs], since: "3.0.11", when: not y.shared, value: "min(y.bytes, constants.workspace_cap)"}
      - platforms: [arcs]
        since: "3.0.11"
        when: per_channel and not y.shared
        value: max(min((2 * x.shape[1] + 1) * pixels, constants.workspace_cap), 3 * pixels)
      - {platforms: [venusa], since: "3.0.11", value: "min(staged_bytes, constants.workspace_cap)"}
      - platforms: [venusa]
        since: "3.0.11"
        when: per_channel
        value: max(min(staged_bytes, constants.workspace_cap), (2 + outside) * pixels)
      - {thinker: ">=3.1.0", value: "min(staged_bytes, constants.workspace_cap)"}
      - {platforms: [venus], thinker: ">=3.1.0", value: staged_bytes}
  workspace_in:
    value: x.memory
    cases:
      - {since: "3.0.11", value: "'share-mem'"}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    b: int8[N, C, H, W]
  attributes: {scale_x: =x.scale, scale_y: =32 if b.scale is None else b.scale, scale_o: =scale_x * scale_y / 128}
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
  - use: broadcast
    cases:
      - since: "3.1.0"
        holds: b.rank == 0 or x.shape == b.shape or (per_channel and (x.shape[0] == 1 or target.family != 'venus'))
        says: The second operand must be a scalar, have the first one's shape, or hold one value per channel of it.
        advice: Put the larger operand first, or give both the same shape.
        refusal: only supports scalar
        probes: {reject: {b: "int8[1, 8, 1, 4]"}}
  - id: zero-factor
    since: "3.0.9"
    thinker: <3.0.11
    when: real_factor
    holds: b.values[0] != 0
    shows: [b.values]
    says: A float factor must not be 0.
    advice: Drop the product, and the branch that it silences.
    refusal: TypeError in iqMul.py:infer_tensor
    probes: {accept: {b: "float32[] = 2"}, reject: {b: "float32[] = 0"}}
  - use: scale-x
    probes: {given: {scale_o: 8}}
  - use: scale-y
    probes: {given: {scale_o: 8}}
  - use: scale-o
  - use: input-scale
  - id: one-dtype
    thinker: ">=3.0.11,<3.1.0"
    consequence: true
    holds: x.dtype == b.dtype
    shows: [x.dtype, b.dtype]
    says: Both operands must have one dtype, so a float factor is refused.
    advice: Fold a constant factor into the weights of the layer before it.
    refusal: must have the same data type
    probes: {reject: {b: "float32[] = 2"}}
  - id: operand-types
    thinker: ">=3.1.0"
    consequence: true
    holds:
      - x.dtype == b.dtype or real_factor
      - x.dtype in ['int8', 'int16', 'int32']
      - x.dtype != 'int16' or target.family != 'arcs'
      - y.dtype == x.dtype or (target.family == 'venusa' and x.dtype == 'int16' and y.dtype == 'int8')
    shows: [x.dtype, b.dtype, o_bits]
    says: >-
      Operands and output must have the same integer dtype, which on arcs must not be int16.
      On venusa, int16 may give int8.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {b: "int16[1, 8, 4, 4]"}}
  - id: factor-scale
    thinker: ">=3.1.0"
    consequence: true
    holds: real_factor or b.scale in [None, 0.5, scale_y]
    says: Attribute scale_y must be the scale that the producer gave the second input.
    advice: Keep the tensor quantized between the two layers, and export again.
    refusal: ^AssertionError
    probes: {reject: {scale_y: 64}}
  - use: scale-shift
    when: not real_factor
    holds: 1 <= scale_x * scale_y / scale_o <= 2 ** 63
    says: The output's scale must not exceed scale_x times scale_y.
    probes: {accept: {scale_o: 1024}, reject: {scale_o: 2048}}
  - id: unusual-factor
    thinker: ">=3.1.0"
    violation: unknown
    holds:
      - not real_factor
      - >-
        x.shape == b.shape or not per_channel
        or (x.dtype == 'int8' and x.shape[2] * x.shape[3] <= constants.gate_pixels)
    says: The limits on a float factor, and on one value per channel for a wide or very large map, are not recorded.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqMul.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/iqMul.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqMul.py}
