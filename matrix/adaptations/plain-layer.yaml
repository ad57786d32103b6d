# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: plain-layer
summary: Puts PyTorch's own module in place of a function or of a subclass, which Linger leaves in float.
grade: exact
removes:
  - nn.Conv?d/function
  - nn.LayerNorm/affine
  - linger.trace_layers/subclass
  - Linger/untracked
  - Gemm/unregistered
  - ConvTranspose/unregistered
  - BatchNormalization/unregistered
  - LayerNormalization/unregistered
  - AveragePool/unregistered
  - Unrecorded/unregistered
  - Clip/refused
order: 10
function: plain_layer
probes:
  - {id: function, forward: "F.avg_pool2d(x, 2)", input: [1, 8, 8, 8]}
  - id: subclass
    layers: {m: "type('Own', (nn.Linear,), {})(16, 16)"}
    forward: m(x)
    input: [1, 4, 16]
    around: linear
