# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: remove-dequant
summary: >-
  A Dequant ahead of a graph output is removed, and the package gives integers.
  Whatever lies between it and the output gets integer data.
order: 31
marks:
  still-read: Removed while a node still reads its result.
  returned-twice: Removed while the graph lists its result twice as an output.
  before-fork: On its way to an output lies a node with several outputs.
operators:
  Dequant: {when: options.strategy is None and not x.constant}
constants:
  kept_before: [Conv1dInt, Conv2dInt, LinearInt, LSTMInt, LogSoftmax, Concat]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_quant_dequant.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_quant_dequant.py}
