# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: slope-by-product
summary: Writes PReLU as the sum of two products.
grade: exact
removes: [PRelu/refused]
replaces:
  - {of: [nn.PReLU, F.prelu]}
order: 20
function: slope_by_product
probes:
  - {id: per-channel, layers: {m: nn.PReLU(8)}, forward: m(x), input: [1, 8, 8, 8]}
