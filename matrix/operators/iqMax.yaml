# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqMax
summary: Linger 1's export of torch.max on a quantized tensor.
inputs: [x, others*]
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use nn.MaxPool2d, or torch.argmax for the position.
    alternative: MaxPool/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
