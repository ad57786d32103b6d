# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
operator: Tile
summary: Repeats a whole tensor along each axis.
origin:
  torch: [Tensor.repeat, torch.tile]
inputs: [x, repeats]
shape: tile
value: repeat
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    repeats: int64 = [1, 1, 2, 1]
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: repeats
    consequence: true
    tensor: repeats
    constant: true
    advice: Write the repeats as numbers.
    refusal: TypeError in Tile.py:infer_tensor
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Tile.py}
