# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: tanh-by-sigmoid
summary: Writes tanh with a sigmoid and three sums.
grade: exact
cost: The result keeps one bit less.
unless_repaired: [iqTanh/input, iqTanh/kernel]
replaces:
  - {of: [nn.Tanh]}
order: 20
function: tanh_as_sigmoid
probes:
  - {id: map, forward: torch.tanh(x), input: [1, 64, 32, 32], platforms: [arcs]}
