# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Embedding
summary: A Gather from a constant table.
onnx: [Gather]
when: x.constant
operator: Gather
results:
  - when: "'guessed' in marks or 'function' not in marks"
    linger: ">=3"
    parameters: [int8]
conditions:
  - id: broken
    linger: ==3.0.4
    source: linger/onnx/export.py
    says: Linger cannot export nn.Embedding.
    effect: Training works, and the export stops with "'QEmbedding' object has no attribute 'output_quantizer'".
    advice: Use Linger 3.0.9, or look the vectors up before the model.
    alternative: Gather/direct
sources:
  linger/ops/ops_configs.py: ["1.1.1"]
  linger/quant/ops/qmodule/qembedding.py: ["3.0.4", "3.0.9"]
