# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: own-layer
summary: Gives each call of a layer a layer of its own, which holds the same parameters.
grade: exact
removes: [Linger/shared-scale, linger.trace_layers/unlike-calls]
replaces:
  - of:
      [nn.Conv1d, nn.Conv2d, nn.ConvTranspose2d, nn.Linear, nn.BatchNorm1d, nn.BatchNorm2d, nn.LayerNorm, nn.AvgPool2d]
order: 6
function: own_layer
probes:
  - id: twice
    layers: {m: "nn.Conv2d(8, 8, 1)", n: nn.BatchNorm2d(8)}
    forward: m(n(m(x)).relu())
    input: [1, 8, 8, 8]
