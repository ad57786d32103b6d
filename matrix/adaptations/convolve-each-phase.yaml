# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: convolve-each-phase
summary: Computes each position within the stride as channels of a plain convolution, and interleaves them.
grade: exact
cost: The output is copied once for each axis with a stride.
removes: ["nn.ConvTranspose?d/stride", "nn.ConvTranspose?d/kernel", "nn.ConvTranspose?d/padding"]
replaces:
  - {of: [nn.ConvTranspose1d, nn.ConvTranspose2d], when: stride == 1 or dilation == 1}
order: 24
function: convolve_each_phase
probes:
  - id: threefold
    layers: {m: "nn.ConvTranspose2d(8, 2, 9, 3, 4, 2)"}
    forward: m(x)
    input: [1, 8, 8, 8]
  - id: waveform
    layers: {m: "nn.ConvTranspose1d(16, 1, 16, 8)"}
    forward: m(x)
    input: [1, 16, 20]
