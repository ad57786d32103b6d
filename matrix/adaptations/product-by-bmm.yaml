# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: product-by-bmm
summary: Writes a matrix product as torch.bmm, or with a stored matrix as nn.Linear.
grade: exact
removes: [MatMul/unregistered, QMatmul/unregistered, Einsum/unregistered]
replaces:
  - {of: [torch.matmul], by: "torch.bmm(x, other)"}
  - of: [torch.matmul]
    by: torch.bmm(x.reshape(-1, x.shape[-2], x.shape[-1]), other.reshape(-1, other.shape[-2], other.shape[-1]))
  - {of: [torch.einsum]}
order: 10
function: product_by_bmm
probes:
  - id: operator
    layers: {m: "nn.Linear(16, 16)"}
    forward: x @ m(x).transpose(1, 2)
    input: [1, 16, 16]
    around: linear
