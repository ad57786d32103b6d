# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: relu-instead
summary: Puts nn.ReLU in place of an activation that has no kernel.
grade: substitution
removes:
  [nn.GELU/platform, Gelu/unregistered, QGelu/unregistered, HardSwish/unregistered, Mish/unregistered,
   Elu/unregistered, Celu/unregistered, Selu/unregistered, LeakyRelu/unregistered, Softplus/unregistered, PRelu/refused]
unless_repaired: [QGelu/*]
order: 10
function: nearest_activation
constants:
  layer: ReLU
  calls: [gelu, hardswish, mish, elu, celu, selu, leaky_relu, softplus, prelu]
probes:
  - {id: hardswish, layers: {m: nn.Hardswish()}, forward: m(x), input: [1, 8, 8, 8]}
