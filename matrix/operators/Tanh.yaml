# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Tanh
summary: Hyperbolic tangent of real values.
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    thinker: ==3.0.5
    advice: &quantized Call torch.tanh on the output of a quantized layer, so that Linger exports iqTanh; or use ReLU.
    alternative: iqTanh/direct
  - use: unlisted
    thinker: "!=3.0.5"
    advice: *quantized
    alternative: iqTanh/direct
    cases: [{platforms: [mars, arcs, venusa], thinker: <3.0.5, lifted: true}]
  - id: no-kernel
    platforms: [arcs, venusa]
    thinker: <3.0.5
    stage: run
    graph: rewritten
    path: definition-only
    says: It packs, but the runtime does not know it and refuses to load the model.
    advice: *quantized
    alternative: iqTanh/direct
    refusal: not support op
  - id: no-runtime
    platforms: [mars]
    thinker: <3.0.5
    stage: run
    graph: rewritten
    path: definition-only
    says: It packs, but Thinker has no runtime for this chip.
    advice: Export for venus, arcs or venusa.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/activations.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/activations.py}
