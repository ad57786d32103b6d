# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: halve-kernel
summary: Adds up two convolutions, each with half of the taps, until every kernel is small enough.
grade: exact
cost: Each part is rounded on its own.
removes: ["nn.Conv?d/kernel"]
replaces:
  - {of: [nn.Conv1d, nn.Conv2d]}
order: 12
function: halve_kernel
probes:
  - id: depthwise
    layers: {m: "nn.Conv1d(8, 8, 15, padding=7, groups=8)"}
    forward: m(x)
    input: [1, 8, 32]
