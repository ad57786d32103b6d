# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.GRU
summary: One node for each direction, and a concatenation if there are two.
onnx: [GRU]
operator: GRUInt
only_in_float: true
results:
  - when: "'initial-state' in marks"
    linger: <3
    becomes: GRUInt_Is8_Is64_If32
    parameters: [int8, int8, int32, int32]
    state: after-lengths
    attributes: {scale_iw: 256, scale_hw: 256, scale_h: 128, scale_o: 128}
  - becomes: QGRU
    parameters: [int8, int8, int32, int32]
    attributes: {scale_iw: 256, scale_hw: 256, scale_h: 128, scale_o: 128}
    cases: [{linger: <3, becomes: GRUInt}, {linger: ==3.0.4, state: dropped}]
conditions:
  - id: layers
    holds: num_layers == 1
    says: A recurrent module must have one layer.
    effect: The first forward pass stops with an assertion.
    advice: Stack one nn.GRU for each layer; the weights carry over.
    alternative: GRUInt/direct
  - id: bias
    holds: len([tensor for tensor in operands if tensor.constant]) == 4
    says: The layer must have biases.
    effect: Linger stops with an AttributeError.
    advice: Use bias=True.
    alternative: GRUInt/direct
  - id: initial-state
    when: "'initial-state' in marks"
    stage: numerics
    linger: ==3.0.4
    says: Linger drops the initial state from the export, so every call starts from zeros.
    advice: Write it as linear layers and gates that take the state in and give it out, as lnnkb.torch.adapt does.
    alternative: GRUInt/direct
  - id: broken
    linger: ">=3.0.9,<3.1"
    source: linger/onnx/export.py
    says: Linger cannot export nn.GRU.
    effect: Training works, and the export stops with "'QGRU' object has no attribute 'cell_quantizer'".
    advice: Write it as linear layers and gates, as lnnkb.torch.adapt does; the weights carry over.
    alternative: GRUInt/direct
sources:
  linger/ops/gru_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qgru.py: ["3.0.4", "3.0.9", "3.1.0"]
