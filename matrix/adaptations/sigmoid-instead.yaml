# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: sigmoid-instead
summary: Puts nn.Sigmoid in place of a hard sigmoid.
grade: substitution
removes: [HardSigmoid/unregistered]
replaces:
  - {of: [nn.Hardsigmoid, nn.Softsign, nn.Tanh], by: nn.Sigmoid()}
order: 10
function: nearest_activation
constants:
  layer: Sigmoid
probes:
  - id: gate
    layers: {m: nn.Hardsigmoid()}
    forward: x * m(x)
    input: [1, 8, 8, 8]
