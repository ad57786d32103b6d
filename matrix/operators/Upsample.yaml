# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Upsample
summary: Resamples a tensor, up to opset 9.
inputs: [x, "scales?"]
shape: resize
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Upsample with nn.ConvTranspose2d whose kernel equals its stride.
    alternative: ConvTranspose2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
