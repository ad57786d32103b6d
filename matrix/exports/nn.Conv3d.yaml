# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Conv3d
summary: No release quantizes it.
onnx: [Conv, ConvTranspose]
when: w.rank == 5
operator: Conv2dInt
advice: Merge the depth into the channels, and use nn.Conv2d; needs retraining.
alternative: Conv2dInt/direct
sources:
  linger/initialize.py: ["1.1.1", "3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
