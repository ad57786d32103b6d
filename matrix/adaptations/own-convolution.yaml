# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: own-convolution
summary: Puts a fixed depthwise convolution ahead of a batch norm, so that trace_layers fuses that one and no other.
grade: exact
removes: [linger.trace_layers/forked, linger.trace_layers/across]
order: 24
function: own_convolution
probes:
  - id: forked
    layers: {m: nn.BatchNorm2d(8)}
    forward: m(x) + x
    input: [1, 8, 8, 8]
