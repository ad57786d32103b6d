# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Attention
summary: Scaled dot-product attention.
origin:
  torch: [F.scaled_dot_product_attention]
inputs: [x, others*]
shape: attention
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
