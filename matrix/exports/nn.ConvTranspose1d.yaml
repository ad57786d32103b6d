# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.ConvTranspose1d
summary: 1-D transposed convolution.
onnx: [ConvTranspose]
when: w.rank == 3
operator: ConvTranspose2dInt
only_in_float: true
advice: Use nn.ConvTranspose2d on a map of height 1; the weights carry over.
alternative: ConvTranspose2dInt/direct
results:
  - when: "'guessed' in marks or 'function' not in marks"
    linger: ">=3"
    becomes: QConvTranspose1d
    parameters: [int8, int32]
sources:
  linger/ops/ops_configs.py: ["1.1.1"]
  linger/quant/ops/qmodule/qconvtranspose1d.py: ["3.0.4", "3.0.9"]
