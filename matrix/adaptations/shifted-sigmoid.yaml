# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 2
adaptation: shifted-sigmoid
summary: Writes tanh as a sigmoid of twice the input, shifted and doubled.
grade: exact
cost: The result keeps 7 bits.
unless_repaired: [iqTanh/*]
order: 20
function: shifted_sigmoid
probes:
  - {id: tanh, forward: torch.tanh(x), input: [1, 8, 8, 8]}
