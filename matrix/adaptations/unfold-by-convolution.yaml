# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: unfold-by-convolution
summary: Gathers the windows of unfold with a fixed convolution.
grade: exact
removes: [F.pad/unfold]
replaces:
  - {of: [nn.Unfold]}
order: 9
function: unfold_by_convolution
probes:
  - id: neighbours
    layers: {m: "nn.Unfold((1, 3), padding=(0, 1))"}
    forward: m(x).reshape(-1, 24, 8, 8)
    input: [1, 8, 8, 8]
