# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: sums-and-products
summary: Writes a difference, a square or a division as sums and products.
grade: exact
removes: [Sub/unlisted, Div/unlisted, Neg/unregistered, Pow/unlisted]
replaces:
  - {of: [torch.sub], by: x + other * -1}
  - {of: [torch.div], by: x * (1 / other)}
  - {of: [torch.pow], when: other == 2}
  - {of: [torch.neg, torch.square, Tensor.rsub]}
order: 24
function: sums_and_products
probes:
  - id: difference
    layers: {m: "nn.Conv2d(8, 8, 1)"}
    forward: x - m(x)
    input: [1, 8, 8, 8]
