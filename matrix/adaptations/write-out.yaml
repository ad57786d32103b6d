# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: write-out
summary: Makes the calls of a layer and of its hooks in the forward method, and gives Linger a plain layer for them.
grade: exact
cost: >-
  Weights that a hook computed become plain parameters, so further training no longer keeps them normalised or pruned.
removes: [Linger/hook, Linger/computed-weights, Linger/by-keyword, Linger/second-name, linger.trace_layers/relu-*]
replaces:
  - of:
      [nn.Conv1d, nn.Conv2d, nn.ConvTranspose2d, nn.Linear, nn.BatchNorm1d, nn.BatchNorm2d, nn.LayerNorm, nn.Embedding,
       nn.LSTM, nn.ReLU, nn.ReLU6, nn.MaxPool2d, nn.AvgPool2d]
order: 5
function: leave_container
probes:
  - id: weight-norm
    layers: {m: "nn.utils.weight_norm(nn.Conv2d(8, 8, 1))"}
    forward: m(x)
    input: [1, 8, 8, 8]
  - id: keyword
    layers: {m: "nn.Conv2d(8, 8, 1)"}
    forward: m(input=x)
    input: [1, 8, 8, 8]
  - {id: relu, layers: {m: nn.ReLU()}, forward: m(x) + x, input: [1, 8, 8, 8]}
