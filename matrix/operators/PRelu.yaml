# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: PRelu
summary: A ReLU with a learned slope below zero.
names: [Prelu]
origin:
  torch: [nn.PReLU]
inputs: [x, "slope?"]
attributes:
  post_shift: int
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
    slope: const float32[8, 1, 1]
claims:
  - use: unregistered
    when: op_type == 'Prelu'
    says: The packer does not know the spelling Prelu, which is the runtime's.
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
    probe: {op_type: Prelu}
  - id: refused
    path: definition-only
    says: The packer refuses every PReLU.
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
    refusal: Unary operator must have exactly one input
    cases:
      - since: "3.1.0"
        says: The packer takes the slope as a shift in an attribute, and not as the tensor that PyTorch exports.
        refusal: Missing required attribute
      - {since: "3.1.0", when: slope is None and post_shift is not None, lifted: true}
  - id: by-shift
    thinker: ">=3.1.0"
    path: end-to-end
    says: With one input, and shifts in the attributes slope and post_shift, it has its own kernel.
    probes: {only: neither, because: An attribute and an input share the name slope.}
conditions:
  - id: shifts
    thinker: ">=3.1.0"
    violation: unknown
    holds: post_shift is None
    says: The limits on slope and post_shift, which sum to 63 at most, are not checked.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/activations.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/activations.py}
