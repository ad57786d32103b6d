# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: pool-by-convolution
summary: Averages with a fixed depthwise convolution, where the window is no power of two.
grade: exact
cost: Linger keeps 7 bits of the weight, so the quantized mean may be off by 1 part in 128.
removes: [AvgPool2dInt/large-map*]
order: 17
function: pool_by_convolution
probes:
  - id: large-map
    layers: {m: "nn.AvgPool2d((4, 3), (4, 1))"}
    forward: m(x)
    input: [1, 45, 101, 40]
    platforms: [arcs]
