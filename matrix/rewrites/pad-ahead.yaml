# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: pad-ahead
summary: >-
  On venus, padding moves into an iqPad when the map is smaller than the kernel.
  The packer measures channels and height where it means height and width.
order: 61
marks:
  padded-ahead: Its padding moved into an iqPad.
  misrouted: Made to read another part of a Split than its own.
operators:
  Conv2dInt:
    when:
      cases:
        - {platforms: [venus], value: moves_padding}
    moved: moved_pads
    kept: kept_pads
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_divide.py}
