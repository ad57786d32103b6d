# yaml-language-server: $schema=../../schema/discrepancies.schema.json
format_version: 3
tool: Linger
release: "3.0.9"
discrepancies:
  - file: doc/tutorial/support_quant_ops.md
    documented: Max pools export as QMaxPool1d and QMaxPool2d, an embedding as QEmbedding, and a clamp as Clamp.
    actual: They export as MaxPool, Gather and Clip.
    basis: Read in Linger's source.
  - file: doc/tutorial/support_quant_ops.md
    documented: nn.ConvTranspose1d, nn.AvgPool1d, nn.LayerNorm and torch.clamp are supported.
    actual: Linger exports them, and the packer refuses what it writes.
    rules: [QConvTranspose1d/unregistered, QAvgPool1d/unregistered, LayerNormInt/name, Clip/refused]
