# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: recurrent
title: Recurrent layers
layers:
  - names: [nn.LSTM]
    parameters: >-
      input_size, hidden_size, num_layers=1, bias=True, batch_first=False, dropout=0.0, bidirectional=False, proj_size=0
    function: recurrent
    constants: {op: LSTM, gates: 4}
    input: [1, 10, input_size]
    uses:
      - {arguments: "16, 32, batch_first=True"}
      - {arguments: "16, 32, batch_first=True, bidirectional=True"}
    limits:
      - {of: num_layers, rule: nn.LSTM/layers, says: "1"}
      - {of: bias, rule: nn.LSTM/bias, says: "True"}
      - {of: state, rule: LSTMInt/state, says: "none is passed in, and the cell state is not read"}
      - {of: input, rule: LSTMInt/sequence, says: a batch of 1}
  - names: [nn.GRU]
    parameters: input_size, hidden_size, num_layers=1, bias=True, batch_first=False, dropout=0.0, bidirectional=False
    function: recurrent
    constants: {op: GRU, gates: 3}
    input: [1, 10, input_size]
    uses: [{arguments: "16, 32, batch_first=True"}]
    limits:
      - {of: num_layers, rule: nn.GRU/layers, says: "1"}
      - {of: bias, rule: nn.GRU/bias, says: "True"}
  - names: [nn.RNN]
    parameters: >-
      input_size, hidden_size, num_layers=1, nonlinearity='tanh', bias=True, batch_first=False, dropout=0.0,
      bidirectional=False
    function: recurrent
    constants: {op: RNN, gates: 1}
    input: [1, 10, input_size]
    uses: [{arguments: "16, 32, batch_first=True"}]
  - names: [nn.LSTMCell, nn.GRUCell, nn.RNNCell]
    parameters: input_size, hidden_size, bias=True, nonlinearity='tanh'
    same_as: F.linear(x)
    input: [1, input_size]
    uses: [{arguments: "16, 32"}]
others:
  - names: [torch.lstm, torch.gru, torch.rnn_tanh, torch.rnn_relu]
    parameters: hx, params, has_biases, num_layers, dropout, train, bidirectional, batch_first
    same_as: F.linear(x)
  - {names: [torch.lstm_cell, torch.gru_cell], parameters: "hx, w_ih, w_hh, b_ih=None, b_hh=None", same_as: F.linear(x)}
