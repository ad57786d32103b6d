# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: stream-padding
summary: With --isstream, an iqPad becomes a history input joined to the data, and a state output.
order: 10
marks:
  streamed: Replaced or changed for streaming.
operators:
  iqPad:
    when: options.isstream is not None and x.rank in [3, 4] and len(padded_axes) == 1 and padded_axes[0] >= x.rank - 2
    axis: padded_axes[0]
    frames: y.shape[padded_axes[0]] - x.shape[padded_axes[0]]
    trims_residual: "'iqAdd' in x.consumers and pads.values[pads.size // 2 + padded_axes[0]] != 0"
    states_first:
      value: false
      cases:
        - {since: "3.0.9", value: true}
constants:
  residual: [iqAdd]
  undilated: [Conv2dInt]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_replace.py}
