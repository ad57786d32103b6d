# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: cells
summary: Writes a recurrent layer as linear layers and gates that take the state in and give it out.
grade: exact
cost: A sequence is unrolled, and each step holds a copy of the recurrent weights. Export a step or a few at a time.
removes: [nn.LSTM/*, nn.GRU/*, Gemm/unregistered]
unless_repaired: [LSTMInt/*, GRUInt/*]
replaces:
  - {of: [nn.LSTM, nn.GRU, nn.LSTMCell, torch.lstm, torch.lstm_cell]}
order: 11
function: cells
probes:
  - id: gru
    layers: {m: "nn.GRU(16, 16, batch_first=True)"}
    forward: m(x, state)
    input: [1, 1, 16]
    state: [1, 1, 16]
    around: none
  - id: lstm
    layers: {m: "nn.LSTM(16, 16, batch_first=True)"}
    forward: m(x, (state[:1], state[1:]))
    input: [1, 2, 16]
    state: [2, 1, 16]
    around: none
