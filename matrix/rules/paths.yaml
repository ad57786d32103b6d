# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
claims:
  - id: unregistered
    path: definition-only
    says: The packer does not know this operator.
    effect: It stops with "'NoneType' object has no attribute 'set_input'" and names no node.
    refusal: "{messages.unregistered}"
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/__init__.py}
    cases: [{since: "3.0.10", effect: It stops with "has no op".}]
  - id: unlisted
    graph: rewritten
    path: definition-only
    says: The packer has no kernel for this operator on this chip.
    effect: The packer stops with "name 'platform' is not defined".
    refusal: "{messages.unlisted}"
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/devices}
      - {thinker: "3.1.0", file: tools/tpacker/devices}
    cases: [{since: "3.0.6", effect: The packer stops with "do not support".}]
  - id: folded
    when: "'folded' in marks"
    path: fusion-only
    pattern: Every input is a constant, or comes from the Shape of a tensor. The packer computes the result itself.
