"""ONNX in, plain facts out."""
