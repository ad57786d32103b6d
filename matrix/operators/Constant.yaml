# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Constant
summary: A stored tensor, written as a node.
inputs: []
claims:
  - id: folded
    path: fusion-only
    pattern: Always. It is read as a stored tensor, and lnnkb does not list it among the nodes.
    probes: {only: neither, because: Probes store their constants as initializers.}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/load_model.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_model.py}
