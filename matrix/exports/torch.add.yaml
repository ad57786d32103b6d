# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.add
summary: The sum of two tensors, or of a tensor and a number.
onnx: [Add]
operator: iqAdd
tensor_operation: true
advice: >-
  Write a + b with both operands from quantized layers.
  Fold a constant into the bias of the layer next to it, and normalise the input before the model.
alternative: iqAdd/direct
results:
  - when: "'all-quantized' in marks"
    linger: <3
    becomes: iqAdd
    parameters: [float32]
    attributes: {scale_o: 16}
  - when: "'quantized' in marks"
    linger: ">=3"
    becomes: QAdd
    parameters: [int8]
    attributes: {scale_o: 16}
    cases: [{linger: ==3.0.4, parameters: [float32], raw_operands: true}]
conditions:
  - id: input-first
    when: "'quantized' in marks and x.is_input and x.uses > 1"
    stage: pack
    linger: ==3.0.4
    source: linger/onnx/update_dequant.py
    also_of: [torch.mul]
    says: The model's input may not be the first operand, if a layer reads it too.
    effect: Linger declares the input int8, and the packer then refuses the layer's Quant.
    advice: Use Linger 3.0.9. Swapping the operands makes it pack, but computes wrong values.
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
