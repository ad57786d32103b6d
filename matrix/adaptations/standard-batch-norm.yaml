# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: standard-batch-norm
summary: Gives a batch norm the weight, the bias and the eps that Linger assumes when it fuses one.
grade: exact
removes: [linger.trace_layers/incomplete, linger.trace_layers/eps]
order: 25
function: standard_batch_norm
probes:
  - id: eps
    layers: {m: "nn.BatchNorm2d(8, eps=0.1)"}
    forward: m(x)
    input: [1, 8, 8, 8]
