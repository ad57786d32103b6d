# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: pool-without-depth
summary: Writes a 3-D pool on a map as a 2-D pool, behind a fixed convolution that picks the channels.
grade: exact
removes: [MaxPool/*, AveragePool/unregistered, Linger/untracked]
order: 9
function: pool_without_depth
probes:
  - id: channels
    layers: {m: "nn.MaxPool3d((1, 3, 3), (2, 1, 2))"}
    forward: m(x)
    input: [1, 8, 8, 8]
