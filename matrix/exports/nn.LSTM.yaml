# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 1
name: nn.LSTM
summary: One node for each direction, and a concatenation if there are two.
onnx: [LSTM]
operator: LSTMInt
only_in_float: true
results:
  - linger: "<3"
    becomes: LSTMInt
    state: after-lengths
    parameters: [int8, int8, int32, int32]
    attributes: {scale_iw: 256, scale_hw: 256, scale_h: 128, scale_o: 128}
  - linger: "==3.0.4"
    becomes: QLSTM
    state: dropped
    parameters: [int8, int8, int32, int32]
    attributes: {scale_iw: 256, scale_hw: 256, scale_h: 128, scale_o: 128}
  - becomes: QLSTM
    cell_bits: 32
    parameters: [int8, int8, int32, int32]
    attributes: {scale_iw: 256, scale_hw: 256, scale_h: 128, scale_o: 128}
conditions:
  - id: layers
    holds: num_layers == 1
    says: A recurrent module must have one layer.
    effect: The first forward pass stops with an assertion.
    advice: Stack one nn.LSTM for each layer; the weights carry over.
    alternative: LSTMInt/direct
  - id: bias
    holds: len([tensor for tensor in operands if tensor.constant]) == 4
    says: The layer must have biases.
    effect: Linger stops with an AttributeError.
    advice: Use bias=True.
    alternative: LSTMInt/direct
  - id: initial-state
    linger: "==3.0.4"
    stage: numerics
    when: "'initial-state' in marks"
    says: Linger drops the initial state from the export, so every call starts from zeros.
    advice: Pass the whole sequence in one call, without a state.
    alternative: LSTMInt/direct
  - id: cell-state
    linger: "==3.0.4"
    when: "'cell-read' in marks"
    says: The final cell state cannot be used or returned.
    effect: The export stops with a KeyError.
    advice: Use only the output sequence.
    alternative: LSTMInt/direct
    source: linger/onnx/update_dequant.py
  - id: spelling
    linger: ">=3.0.9"
    severity: note
    when: "'initial-state' not in marks"
    says: Taken for a call without a state. A state of zeros gives the same float graph, and an export that does not pack.
    advice: Write lstm(x), not lstm(x, (h0, c0)).
sources:
  linger/ops/lstm_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qlstm.py: ["3.0.4", "3.0.9"]
