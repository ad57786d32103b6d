# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: pool-in-steps
summary: Averages small blocks first, and then the blocks of each window.
grade: exact
cost: The mean is rounded twice.
removes: [AvgPool2dInt/large-map*, nn.AvgPool2d/kernel, nn.AvgPool2d/stride]
order: 13
function: pool_in_steps
constants:
  strides: [1, 2, 4]
  # Up to this side, a depthwise convolution averages a large map in one step, and in less memory.
  widest_kernel: 5
probes:
  - id: long-stride
    layers: {m: nn.AvgPool2d(8)}
    forward: m(x)
    input: [1, 8, 16, 16]
  - id: large-map
    layers: {m: "nn.AvgPool2d((4, 10), (4, 2))"}
    forward: m(x)
    input: [1, 256, 18, 44]
    platforms: [venusa]
