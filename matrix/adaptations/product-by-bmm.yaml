# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: product-by-bmm
summary: Writes a matrix product as torch.bmm, or with a stored matrix as nn.Linear.
grade: exact
removes: [MatMul/unregistered, QMatmul/unregistered, Einsum/unregistered]
order: 10
function: product_by_bmm
probes:
  - id: operator
    layers: {m: "nn.Linear(16, 16)"}
    forward: x @ m(x).transpose(1, 2)
    input: [1, 16, 16]
    around: linear
