# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: Clip
summary: Limits values to a range.
origin: {torch: [nn.ReLU6, torch.clamp, nn.Hardtanh]}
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
claims:
  - id: refused
    path: definition-only
    says: The packer lists Clip, and then refuses it for every dtype.
    advice: Use nn.ReLU in place of ReLU6 or clamp. Where the bound lies beyond what int8 holds at that scale, nothing changes; else it needs retraining.
    alternative: Relu/direct
    refusal: Input must be int8, int16, or int32
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Clip.py}
