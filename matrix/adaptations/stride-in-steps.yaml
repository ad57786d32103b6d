# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: stride-in-steps
summary: Gathers blocks of pixels into channels with a fixed convolution, which takes a part of the stride.
grade: exact
removes: ["nn.Conv?d/stride"]
order: 11
function: stride_in_steps
constants:
  strides: [1, 2, 4]
probes:
  - id: patches
    layers: {m: "nn.Conv2d(2, 8, 8, 8)"}
    forward: m(x)
    input: [1, 2, 32, 32]
