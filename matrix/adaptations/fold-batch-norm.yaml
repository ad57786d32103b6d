# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: fold-batch-norm
summary: Moves a batch norm into the weights of the layer before it.
grade: exact
removes: ["nn.ConvTranspose?d/batch-norm*", BatchNorm1dInt/unregistered, BatchNorm1dInt/input]
unless_repaired: [BatchNorm1dInt/*]
replaces:
  - {of: [nn.ConvTranspose1d, nn.ConvTranspose2d]}
order: 23
function: fold_batch_norm
probes:
  - id: transposed
    layers: {m: "nn.ConvTranspose2d(8, 16, 2, 2)", n: nn.BatchNorm2d(16)}
    forward: n(m(x))
    input: [1, 8, 8, 8]
