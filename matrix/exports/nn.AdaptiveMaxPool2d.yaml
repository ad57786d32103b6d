# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.AdaptiveMaxPool2d
summary: No release quantizes it.
onnx: [GlobalMaxPool]
advice: Use nn.MaxPool2d with a fixed kernel, in steps of 2 or 4; no retraining is needed.
alternative: MaxPool/direct
sources:
  linger/initialize.py: ["1.1.1", "3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
