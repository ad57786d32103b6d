# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.stack
summary: No release quantizes it, nor another function that joins tensors, such as torch.roll.
onnx: [Concat]
when: "'stack' in marks"
advice: Write torch.cat([a.unsqueeze(d), b.unsqueeze(d)], d); no retraining is needed.
alternative: iqCat/direct
conditions:
  - id: spelling
    when: "'guessed' in marks"
    severity: note
    says: Taken for torch.stack. A torch.cat of unsqueezed tensors gives the same float graph, and is quantized.
    advice: If it is such a torch.cat, export with dynamo=True, which records the difference.
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
