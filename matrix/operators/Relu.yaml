# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: Relu
summary: Sets negative values to zero.
origin: {torch: [nn.ReLU, F.relu, torch.relu], onnx: [Relu]}
shape: same
memory:
  workspace: min((0 if x.shared else x.bytes) + (0 if y.shared else y.bytes), 65536)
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
    probes: {reject: {x: "const int8[1, 8]"}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/activations.py}
