# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ReduceL2
summary: The Euclidean norm along axes.
origin:
  torch: [torch.norm, F.normalize]
inputs: [x, "axes_input?"]
attributes:
  axes: ints
  keepdims: {type: int, default: 1}
shape: reduce
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Do it outside the model, before the input or after the output.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
