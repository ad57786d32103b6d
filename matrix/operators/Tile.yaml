# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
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
    refusal: (Type|Index)Error in Tile.py:infer_tensor
  - id: operands
    platforms: [venus]
    since: "3.0.10"
    holds: x.dtype in ['int8', 'float32'] and repeats.dtype == 'int64' and repeats.size == x.rank
    says: The input must be int8 or float32, with one int64 repeat count per axis.
    advice: Use 8-bit activations, and give repeat as many numbers as the tensor has axes.
    refusal: AssertionError in Tile.py:infer_tensor
    probes:
      reject:
        - {x: "int16[N, C, H, W]"}
        - {repeats: "int32 = [1, 1, 2, 1]"}
        - {repeats: "int64 = [2]"}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Tile.py}
