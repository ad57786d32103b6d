# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: LSTMInt_Is8_Is64
summary: Linger 1's name for an LSTM with sequence lengths, and perhaps states.
names: [LSTMInt_Is8_Is64_If32_If32]
inputs: [x, others*]
shape: recurrent
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Call the LSTM on a plain tensor, without packing and without states.
    alternative: LSTMInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
