# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: fold-into-layer-before
summary: Moves a stored factor or offset into the weights of the layer before it.
grade: exact
removes:
  [Add/unlisted, Sub/unlisted, Mul/unlisted, Div/unlisted, Neg/unregistered, iqMul/operands, iqMul/gate, iqMul/overrun,
   iqAdd/broadcast, iqAdd/same-shape]
order: 22
function: fold_into_layer_before
probes:
  - id: divisor
    layers: {m: "nn.Conv2d(8, 8, 1)"}
    forward: m(x) / 3
    input: [1, 8, 8, 8]
