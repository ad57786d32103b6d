# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: Pad
summary: Pads a tensor.
origin: {torch: [F.pad, nn.ZeroPad2d, nn.ConstantPad1d, nn.ReflectionPad2d]}
inputs: [x, "pads?", "value?", "axes?"]
attributes:
  mode: {type: string, default: constant}
shape: pad
example:
  inputs:
    x: int8[1, 8, 4, 4]
    pads: int64 = [0, 0, 1, 1, 0, 0, 1, 1]
    value: float32[] = 0
claims:
  - id: refused
    path: definition-only
    says: The packer takes Pad for a quantized venus operator and asks for platform_quant, and no device lists it.
    advice: Use the padding of the convolution that follows. For a causal convolution, pad both ends there and slice the surplus off.
    alternative: Slice/direct
    refusal: Unknown enum name
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Pad.py}
