# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: gate-by-sigmoid
summary: Writes SiLU or GLU as a product with torch.sigmoid.
grade: exact
removes: [nn.SiLU/platform, Swish/unregistered, QSwish/unregistered]
unless_repaired: [GluInt/*, QSwish/*]
replaces:
  - {of: [nn.SiLU], by: x * torch.sigmoid(x)}
  - {of: [nn.GLU], by: "x.chunk(2, dim)[0] * torch.sigmoid(x.chunk(2, dim)[1])"}
order: 10
function: gate_by_sigmoid
probes:
  - id: silu
    layers: {m: nn.SiLU()}
    forward: m(x)
    input: [1, 8, 8, 8]
    platforms: [arcs]
  - {id: in-place, forward: "F.silu(x, inplace=True)", input: [1, 8, 8, 8]}
