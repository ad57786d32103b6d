# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 2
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
      - platforms: [venus]
        value: >-
          (pads_height_ahead or pads_width_ahead) and x.shape[1] + pads[0] + pads[2] >= kernel_shape[0]
          and x.shape[2] + pads[1] + pads[3] >= kernel_shape[1]
    moved: >-
      [0, 0, pads[0] if pads_height_ahead else 0, pads[1] if pads_width_ahead else 0, 0, 0, pads[2] if pads_height_ahead
      else 0, pads[3] if pads_width_ahead else 0]
    kept: >-
      [0 if pads_height_ahead else pads[0], 0 if pads_width_ahead else pads[1], 0 if pads_height_ahead
      else pads[2], 0 if pads_width_ahead else pads[3]]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_divide.py}
