# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: pad-apart
summary: Pads with F.pad ahead of the convolution.
grade: exact
removes: ["nn.Conv?d/same-padding", "nn.Conv?d/padding", "nn.Conv?d/padding-mode"]
replaces:
  - {of: [nn.Conv1d, nn.Conv2d]}
order: 13
function: pad_apart
probes:
  - id: even-kernel
    layers: {m: "nn.Conv2d(8, 8, 2, padding='same')"}
    forward: m(x)
    input: [1, 8, 8, 8]
  - id: reflect
    layers: {m: "nn.Conv2d(8, 8, 3, padding=1, padding_mode='reflect')"}
    forward: m(x)
    input: [1, 8, 8, 8]
