# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: fold-into-layer-behind
summary: Moves a stored factor or offset into the weights of the layer behind it.
grade: exact
removes:
  [Add/unlisted, Sub/unlisted, Mul/unlisted, Div/unlisted, Neg/unregistered, iqMul/operands, iqMul/gate, iqMul/overrun,
   iqAdd/broadcast, iqAdd/same-shape, linger.trace_layers/across]
order: 23
function: fold_into_layer_behind
probes:
  - id: normalised-input
    layers: {m: "nn.Linear(16, 16)"}
    forward: m((x - torch.linspace(0, 1, 16)) * 0.5)
    input: [1, 4, 16]
    around: none
