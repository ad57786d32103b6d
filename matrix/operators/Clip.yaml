# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Clip
summary: Limits values to a range.
origin:
  torch: [nn.ReLU6, torch.clamp, nn.Hardtanh]
inputs: [x, "low?", "high?"]
attributes:
  min: float
  max: float
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
    low: float32[] = 0
    high: float32[] = 6
  variants:
    - thinker: ">=3.1.0"
      probe: {low: "int8[] = 0", high: "int8[] = 96"}
claims:
  - id: refused
    thinker: <3.1.0
    path: definition-only
    says: The packer refuses every Clip, which is what ReLU6, Hardtanh and clamp become.
    advice: >-
      Use nn.ReLU in place of ReLU6 or clamp. If int8 cannot reach the bound at that scale, the values stay the same.
      Otherwise it needs retraining.
    alternative: Relu/direct
    refusal: Input must be int8, int16, or int32
    cases: [{since: "3.0.11", refusal: ClipAttrs|not found in attributes|do not support}]
  - id: direct
    thinker: ">=3.1.0"
    path: end-to-end
    says: It has its own kernel, whose bounds are in integer steps.
conditions:
  - id: bounds
    thinker: ">=3.1.0"
    holds: len(inputs) == 1 or (len(inputs) == 3 and all(it is not None and it.dtype == x.dtype for it in [low, high]))
    shows: [x.dtype, low.dtype]
    says: It needs both bounds or neither as inputs, in the dtype of its data.
    effect: Linger writes float bounds, and the data is integer once a Dequant ahead of it is removed.
    advice: Use nn.ReLU in place of ReLU6 or clamp.
    alternative: Relu/direct
    probes: {reject: {low: "float32[] = 0", high: "float32[] = 6"}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Clip.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/Clip.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Clip.py}
