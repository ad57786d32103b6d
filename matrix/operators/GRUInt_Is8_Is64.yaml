# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: GRUInt_Is8_Is64
summary: Linger 1's export of a GRU with sequence lengths, and perhaps a state.
names: [GRUInt_Is8_Is64_If32]
inputs: [x, others*]
shape: recurrent
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Call the GRU on a plain tensor, without packing and without a state.
    alternative: GRUInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
