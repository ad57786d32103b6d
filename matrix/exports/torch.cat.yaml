# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.cat
summary: Concatenation of quantized tensors.
onnx: [Concat]
when: "'stack' not in marks"
operator: iqCat
tensor_operation: true
results:
  - when: "'all-quantized' in marks"
    linger: <3
    becomes: iqCat
    attributes: {dim: =axis, axis: null}
  - when: "'quantized' in marks"
    linger: ">=3"
    becomes: QCat
conditions:
  - id: broken
    when: "'quantized' in marks and 'internal' not in marks"
    linger: ==3.0.4
    source: linger/quant/ops/qtensor/qcat.py
    says: Linger cannot export a torch.cat of quantized tensors.
    effect: Training works, and the export stops with a RuntimeError.
    advice: Use Linger 3.0.9; or add the branches, which needs retraining.
    alternative: iqCat/direct
  - id: two-tensors
    when: "'quantized' in marks"
    linger: ">=3"
    holds: len(parts) <= 2
    source: linger/quant/ops/qtensor/qtensor_mod.py
    says: A torch.cat may join two tensors at most.
    effect: The first forward pass stops with an IndexError.
    advice: Nest the calls, as in torch.cat([torch.cat([a, b], 1), c], 1); no retraining is needed.
    alternative: iqCat/direct
  - id: spelling
    when: "'nested' in marks"
    linger: ">=3.0.9"
    severity: note
    says: Taken for nested calls. One torch.cat of three or more gives the same float graph, and Linger stops on it.
    advice: Only if the model has one such call, nest it, as in torch.cat([torch.cat([a, b], 1), c], 1).
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
