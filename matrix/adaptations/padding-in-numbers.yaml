# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: padding-in-numbers
summary: States the padding of a convolution in numbers.
grade: exact
removes: ["nn.Conv?d/same-padding"]
replaces:
  - {of: [nn.Conv1d, nn.Conv2d]}
order: 10
function: padding_in_numbers
probes:
  - id: same
    layers: {m: "nn.Conv2d(8, 8, 3, padding='same')"}
    forward: m(x)
    input: [1, 8, 8, 8]
