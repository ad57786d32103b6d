# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: split-inputs
summary: Adds up two convolutions, each on half of the input channels, until every filter fits.
grade: exact
cost: Each part is rounded on its own.
unless_repaired:
  [Conv2dInt/filter, ConvTranspose2dInt/filter, Conv2dInt/band, ConvTranspose2dInt/band, Conv1dInt/input-size]
replaces:
  - {of: [nn.Conv1d, nn.Conv2d, nn.ConvTranspose2d]}
order: 27
function: split_inputs
probes:
  - id: wide
    layers: {m: "nn.Conv2d(512, 8, 3, padding=1)"}
    forward: m(x)
    input: [1, 512, 4, 4]
    around: behind
    platforms: [arcs]
