# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: relu-instead
summary: Puts nn.ReLU in place of an activation that has no kernel.
grade: substitution
removes:
  [nn.GELU/platform, Gelu/unregistered, QGelu/unregistered, HardSwish/unregistered, Mish/unregistered,
   Elu/unregistered, Celu/unregistered, Selu/unregistered, LeakyRelu/unregistered, Softplus/unregistered, PRelu/refused,
   HardSigmoid/unregistered, Erf/unregistered, Where/unregistered, Tanh/*]
unless_repaired: [QGelu/*]
replaces:
  - of:
      [nn.GELU, nn.Hardswish, nn.Mish, nn.SiLU, nn.ELU, nn.CELU, nn.SELU, nn.LeakyReLU, nn.PReLU, nn.RReLU,
       nn.Softplus, nn.ReLU6, nn.Threshold, nn.Tanhshrink, nn.Hardtanh, nn.Hardshrink]
    by: nn.ReLU()
  - {of: [F.prelu]}
order: 10
function: nearest_activation
constants:
  layer: ReLU
probes:
  - {id: hardswish, layers: {m: nn.Hardswish()}, forward: m(x), input: [1, 8, 8, 8]}
