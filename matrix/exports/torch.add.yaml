# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 1
name: torch.add
summary: The sum of two tensors, or of a tensor and a number.
onnx: [Add]
operator: iqAdd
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
    linger: ==3.0.4
    becomes: QAdd
    parameters: [float32]
    raw_operands: true
    attributes: {scale_o: 16}
  - when: "'quantized' in marks"
    linger: ">=3.0.9"
    becomes: QAdd
    parameters: [int8]
    attributes: {scale_o: 16}
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9"]
