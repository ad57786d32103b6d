# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.LSTM
summary: One node for each direction, and a concatenation if there are two.
onnx: [LSTM]
operator: LSTMInt
only_in_float: true
results:
  - becomes: QLSTM
    parameters: [int8, int8, int32, int32]
    cell_bits: 32
    attributes: {scale_iw: 256, scale_hw: 256, scale_h: 128, scale_o: 128}
    cases:
      - {linger: <3, becomes: LSTMInt, state: after-lengths, cell_bits: null}
      - {linger: ==3.0.4, state: dropped, cell_bits: null}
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
    when: "'initial-state' in marks"
    stage: numerics
    linger: ==3.0.4
    says: Linger drops the initial state from the export, so every call starts from zeros.
    advice: Write it as linear layers and gates that take the state in and give it out, as lnnkb.torch.adapt does.
    alternative: LSTMInt/direct
  - id: cell-state
    when: "'cell-read' in marks"
    linger: ==3.0.4
    source: linger/onnx/update_dequant.py
    says: The final cell state cannot be used or returned.
    effect: The export stops with a KeyError.
    advice: Use only the output sequence.
    alternative: LSTMInt/direct
  - id: spelling
    when: "'initial-state' not in marks"
    linger: ">=3.0.9"
    severity: note
    says: >-
      Taken for a call without a state. A state of zeros gives the same float graph, and an export that does not pack.
    advice: Only if the model passes a state of zeros, leave it out, as in lstm(x).
sources:
  linger/ops/lstm_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qlstm.py: ["3.0.4", "3.0.9", "3.1.0"]
