# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: BatchNorm1dInt
summary: Scales and shifts each channel of a quantized sequence.
origin: {torch: [nn.BatchNorm1d]}
names: [QBatchNorm1d]
quantized: true
inputs: [x, "w?", "bias?"]
outputs:
  y: {scale: scale_o}
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Let Linger fuse it into the Conv1d before it, or use BatchNorm2d on a map of height 1.
    alternative: BatchNorm2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
