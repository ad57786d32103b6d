# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: quantize-on-entry
summary: Quantizes an input or another float tensor once, with a pool of size 1, ahead of all that reads it.
grade: exact
removes:
  [Linger/input-quantized-twice, Linger/mixed-calls, nn.MaxPool2d/float-input, Add/unlisted, Mul/unlisted,
   Concat/unlisted, MatMul/unregistered, Softmax/unregistered, Sigmoid/*, Tanh/*]
order: 30
function: quantize_on_entry
probes:
  - id: pool-first
    layers: {m: nn.MaxPool2d(2)}
    forward: m(x)
    input: [1, 8, 8, 8]
    around: behind
