# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: remove-quant
summary: A Quant behind a graph input is removed, and the package takes integers.
order: 30
marks:
  removed: Taken out of the graph.
  read-twice: One node takes the Quant's result as two of its inputs.
  returned: The Quant's result is a graph output.
operators:
  Quant: {when: options.strategy is None}
constants:
  through: [Transpose, Reshape, Gather, Unsqueeze, Slice]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_quant_dequant.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_quant_dequant.py}
