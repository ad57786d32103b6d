# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: QSwish
summary: Linger's export of SiLU.
origin: {torch: [nn.SiLU, F.silu]}
quantized: true
outputs:
  y: {scale: scale_o}
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Write x * torch.sigmoid(x); needs calibrating again.
    alternative: iqMul/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
