# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: stride-by-slicing
summary: Runs the layer at a stride that Linger takes, and keeps the positions of its own stride.
grade: exact
cost: It computes the positions in between too.
removes: ["nn.Conv?d/stride", nn.*Pool2d/stride]
replaces:
  - {of: [nn.Conv1d, nn.Conv2d]}
  - {of: [nn.MaxPool2d, nn.AvgPool2d], when: not ceil_mode}
order: 14
function: stride_by_slicing
constants:
  strides: [1, 2, 4]
probes:
  - {id: pool, layers: {m: nn.MaxPool2d(3)}, forward: m(x), input: [1, 8, 12, 12]}
