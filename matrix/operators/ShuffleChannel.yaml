# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ShuffleChannel
summary: Interleaves groups of channels.
origin:
  torch: [nn.ChannelShuffle]
attributes:
  groups: int
  axis: {type: int, default: 1}
shape: same
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
  attributes: {groups: 2}
claims:
  - id: direct
    platforms: [venus]
    thinker: <3.1.0
    path: end-to-end
    says: It has its own kernel. Linger 3 does not export it.
  - use: unlisted
    platforms: [mars, arcs, venusa]
    thinker: <3.1.0
    advice: Write the shuffle as view, transpose and reshape.
    alternative: Transpose/direct
  - use: unregistered
    thinker: ">=3.1.0"
    advice: Write the shuffle as view, transpose and reshape.
    alternative: Transpose/direct
conditions:
  - id: groups
    thinker: <3.1.0
    requires: [groups]
    advice: Write the number of groups out.
    refusal: groups must be specified
  - id: input
    thinker: <3.1.0
    tensor: x
    rank: 4
    advice: Feed it a map of batch, channels, height and width.
    refusal: Input tensor must be 4-dimensional
  - id: group-count
    platforms: [venus]
    thinker: <3.1.0
    attribute: groups
    min: 0
    max: 255
    advice: Use fewer groups.
    refusal: ^OverflowError
    probes: {accept: {groups: 2}, reject: [{groups: -1}, {groups: 256}]}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/ShuffleChannel.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/__init__.py}
