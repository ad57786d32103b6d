# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: select-elements
summary: Fetches the same elements with Slice, Gather and Reshape.
grade: exact
cost: A Gather along the last axis copies element by element.
removes:
  [DepthToSpace/unregistered, SpaceToDepth/unregistered, Gather/negative-index, Gather/index-type, Pad/refused,
   Resize/unlisted, Resize/dtype, ShuffleChannel/unlisted, ShuffleChannel/axis, Slice/axes, Slice/first-axis,
   Slice/one-axis, Slice/step, Slice/still-read, Split/count, Split/dims, Split/sizes-input, Tile/one-per-axis,
   Transpose/groups, Transpose/permutation, Transpose/four-axes, "*Pad/constant-mode", Pad/mode, Pad/inputs,
   Tile/operands]
order: 30
function: select_elements
constants:
  modes: [nearest, reflect, edge, replicate, wrap, CRD, DCR]
  most_elements: 16777216
probes:
  - id: split
    probe: {op: Split, dims: null, split: [3, 5], outputs: 2}
    thinker: <3.0.10
  - {id: nearest, probe: {op: Resize}}
  - {id: step, probe: {op: Slice, steps: "int64 = [2]"}}
  - {id: reflect, probe: {op: Pad, mode: reflect, value: null}}
  - {id: pixel-shuffle, probe: {op: DepthToSpace, blocksize: 2}}
