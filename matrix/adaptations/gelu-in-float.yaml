# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: gelu-in-float
summary: Spells GELU out with erf, which Linger leaves in float and `lnnkb fix` looks up in a table.
grade: exact
cost: A table lookup is much slower than a kernel.
removes: [nn.GELU/platform]
replaces:
  - {of: [nn.GELU], when: approximate == 'none'}
order: 20
function: gelu_in_float
probes:
  - id: gelu
    layers: {m: nn.GELU()}
    forward: m(x)
    input: [1, 8, 8, 8]
    platforms: [arcs]
