# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: Tensor.slice
summary: Slicing, indexing and split keep a tensor quantized.
onnx: [Slice, Gather, Split]
when: "'chunk' not in marks and not inputs[0].constant"
results:
  - when: "'unfollowed' in marks"
    role: untracks
  - role: keeps
conditions:
  - id: unary-reader
    when: op_type != 'Gather' and 'quantized' in marks and 'unary-reader' in marks
    stage: pack
    linger: ==3.0.4
    source: linger/onnx/update_dequant.py
    says: A slice may not feed an operation with a single input, such as an activation, a pool or a transpose.
    effect: Linger puts a Dequant before the slice, and the packer refuses the scales that follow.
    advice: Apply the operation before slicing, or use Linger 3.0.9.
    alternative: Slice/direct
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
