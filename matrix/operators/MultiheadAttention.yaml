# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: MultiheadAttention
summary: An attention block. Only the arcs runtime has it.
origin:
  torch: [nn.MultiheadAttention]
inputs: [x, others*]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Write attention with nn.Linear, torch.bmm and torch.softmax.
    alternative: BmmInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
