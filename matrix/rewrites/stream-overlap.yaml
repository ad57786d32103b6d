# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: stream-overlap
summary: With --isstream, a transposed convolution that pads its height gets a history input and a state output.
order: 11
operators:
  ConvTranspose2dInt:
    when: options.isstream is not None and x.rank == 4 and (pads[0] != 0 or pads[2] != 0)
    axis: 2
    frames: pads[0]
    one_frame: x.shape[2] == 1
    pads: "[kernel_shape[0] - 1, pads[1], kernel_shape[0] - strides[0] + output_padding[0], pads[3]]"
    states_first:
      value: false
      cases:
        - {since: "3.0.9", value: true}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_replace.py}
