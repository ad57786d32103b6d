# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.bmm
summary: A product of two computed tensors of rank 3.
onnx: [MatMul]
when: "'bmm' in marks"
operator: BmmInt
tensor_operation: true
advice: Call torch.bmm on outputs of quantized layers. Under Linger 1, call linger.SetFunctionBmmQuant(True) first.
alternative: BmmInt/direct
results:
  - when: "'quantized' in marks"
    linger: ">=3"
    becomes: QBmm
    cases: [{linger: ==3.0.4, raw_operands: true}]
conditions:
  - id: spelling
    when: "'guessed' in marks"
    linger: ">=3"
    severity: note
    says: Taken for torch.bmm. torch.matmul and @ give the same float graph, and an export that does not pack.
    advice: Only if the model uses one of those, write torch.bmm(a, b) in its place.
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
