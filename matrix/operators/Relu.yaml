# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Relu
summary: Sets negative values to zero.
origin:
  torch: [nn.ReLU, F.relu, torch.relu]
  onnx: [Relu]
outputs:
  y:
    dtype:
      cases:
        - {thinker: ">=3.1.0", when: o_bits is not None, value: int_type(o_bits)}
    scale:
      cases:
        - {thinker: ">=3.1.0", when: scale_o is not None, value: scale_o}
shape: same
memory:
  workspace:
    value: min((0 if x.shared else x.bytes) + (0 if y.shared else y.bytes), constants.workspace_cap)
    cases:
      - {since: "3.0.6", value: "0 if x.shared and y.shared else min(x.size, constants.workspace_cap)"}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
claims:
  - id: fused
    when: "'fused' in marks"
    path: fusion-only
    pattern: It alone reads the output of a Conv2dInt or a ConvTranspose2dInt, which then applies it.
    probe: {before: [Conv2dInt]}
  - id: direct
    path: end-to-end
    says: Elsewhere it has its own kernel.
conditions:
  - use: live-input
    thinker: <3.0.6
    probes: {reject: {x: "const int8[1, 8]"}}
  - id: integer-input
    since: "3.0.6"
    consequence: true
    tensor: x
    dtype: [int8, int16, int32]
    advice: Apply it to the output of a quantized layer.
    refusal: input data type of Relu
    cases:
      - platforms: [arcs]
        when: has('platform')
        dtype: [int8, int32, float32]
        probes: {given: {platform: arcs}}
      - {platforms: [arcs], since: "3.1.0", dtype: [int8, int32]}
  - use: scale-shift
    when: scale_o is not None and x.scale is not None
    holds: scale_o >= x.scale and scale_x in [None, x.scale]
    says: Attribute scale_o must be at least the input's scale, and scale_x equal to it.
    advice: Export again.
    probes: {accept: {scale_o: 32}, reject: {scale_o: 16}}
  - use: shared-tensors
    platforms: [venus, arcs, venusa]
    thinker: ">=3.0.6"
    when: x.dtype != 'int8' or y.dtype != 'int8'
    where: unless both are int8
    probes:
      given: {x: "int32[1, 8, 4, 4]"}
      reject: [{options: "-m subject.out:psram"}, {options: "-m anchor.out:psram"}]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/activations.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/activations.py}
