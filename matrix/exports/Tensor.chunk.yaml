# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: Tensor.chunk
summary: Exported as one Slice for each part.
onnx: [Slice]
when: "'chunk' in marks"
results:
  - when: "'unfollowed' in marks"
    role: untracks
  - role: keeps
    cases: [{linger: ==3.0.4, role: untracks}]
conditions:
  - id: spelling
    when: "'guessed' in marks"
    linger: "!=3.0.4"
    severity: note
    says: Taken for x.chunk(). torch.chunk(x) drops out of quantization, and split gives a node that does not pack.
    advice: Only if the model calls one of those, write x.chunk(n, dim) or slices in its place.
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
