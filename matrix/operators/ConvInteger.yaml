# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ConvInteger
summary: ONNX's integer convolution.
inputs: [x, others*]
shape: conv
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: The toolchain takes only Linger's quantization. Start from the float model, and quantize it with Linger.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
