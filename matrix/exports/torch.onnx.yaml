# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: torch.onnx
summary: Calls that PyTorch cannot export at opset 12, which Linger's exports use.
onnx: [Attention, Col2Im, DFT, GridSample, ShuffleChannel, STFT, Trilu]
conditions:
  - id: opset
    says: The call has no operator at opset 12.
    effect: The export stops with an UnsupportedOperatorError.
    advice: Write attention with torch.bmm and torch.softmax. Compute Fourier transforms outside the model.
sources:
  linger/onnx/export.py: ["1.1.1", "3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
