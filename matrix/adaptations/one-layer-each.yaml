# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 2
adaptation: one-layer-each
summary: Gives each layer of a recurrent module a module of its own, with biases.
grade: exact
removes: [nn.LSTM/layers, nn.LSTM/bias, nn.GRU/layers, nn.GRU/bias]
order: 10
function: one_layer_each
probes:
  - id: stack
    layers: {m: "nn.LSTM(16, 16, 2, batch_first=True)"}
    forward: m(x)[0]
    input: [1, 16, 16]
    around: linear
