# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: out-of-place
summary: Lets a call give a new tensor, where it overwrote its operand.
grade: exact
removes: [Linger/in-place, Linger/in-place-result]
replaces:
  - {of: [nn.LeakyReLU], by: nn.LeakyReLU(negative_slope)}
  - {of: [nn.ELU], by: nn.ELU(alpha)}
  - {of: [nn.CELU], by: nn.CELU(alpha)}
  - {of: [nn.SELU], by: nn.SELU()}
  - {of: [nn.Mish], by: nn.Mish()}
  - {of: [nn.Hardswish], by: nn.Hardswish()}
  - {of: [nn.Hardsigmoid], by: nn.Hardsigmoid()}
order: 90
function: out_of_place
probes:
  - id: module
    layers: {m: nn.Hardswish(inplace=True)}
    forward: m(x)
    input: [1, 8, 8, 8]
  - {id: function, forward: "F.leaky_relu_(x, 0.2)", input: [1, 8, 8, 8]}
