# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: stream-convolution
summary: With --isstream, a convolution's padding along time moves into an iqPad, and so becomes history.
order: 9
function: pad_for_streaming
thinker: ">=3.0.8"
operators:
  Conv1dInt:
    when:
      cases:
        - since: "3.0.10"
          value: options.isstream is not None and x.producer is not None and kernel_shape[0] != 1 and sum(pads) != 0
    moved: "[0, 0, pads[0], 0, 0, pads[-1]]"
    kept: "[0 for pad in pads]"
  Conv2dInt:
    when: >-
      x.producer is not None and (options.isstream == 'split_h' and pads[0] + pads[2] != 0
      or options.isstream == 'split_w' and pads[1] + pads[3] != 0 and min(kernel_shape) != 1)
    moved: >-
      [0, 0, pads[0], 0, 0, 0, pads[2], 0] if options.isstream == 'split_h' else [0, 0, 0, pads[1], 0, 0, 0, pads[3]]
    kept: "[0, pads[1], 0, pads[3]] if options.isstream == 'split_h' else [pads[0], 0, pads[2], 0]"
sources:
  - {thinker: "3.0.10", file: tools/tpacker/graph_optimizer/op_replace.py}
