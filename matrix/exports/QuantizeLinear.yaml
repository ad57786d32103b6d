# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: QuantizeLinear
summary: Quantization by another tool, such as ONNX Runtime or torch.ao.
onnx: [QuantizeLinear, DequantizeLinear, DynamicQuantizeLinear, QLinearConv, QLinearMatMul, ConvInteger, MatMulInteger]
only_in_float: true
conditions:
  - id: foreign
    once: true
    says: This is a QDQ or integer model from another quantizer, and the toolchain takes only Linger's exports.
    effect: >-
      They have Linger's own operators, with symmetric power-of-two scales, and there is no converter.
      The rest of this report is on the float network that it stands for.
    advice: Start from the float PyTorch model, call linger.init on it, fine-tune, and export with linger.onnx.export.
    alternative: Conv2dInt/direct
sources:
  linger/onnx/export.py: ["1.1.1", "3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
