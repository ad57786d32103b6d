# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: one-sample-at-a-time
summary: Runs the layer on each sample of the batch apart.
grade: exact
cost: Each sample has its own copy of the weights.
removes: ["*/one-sample", GRUInt/large-batch]
order: 45
function: one_sample_at_a_time
constants:
  most_samples: 8
probes:
  - {id: conv, probe: {op: Conv2dInt, N: 2}, platforms: [arcs, venusa]}
  - id: recurrent
    probe: {op: GRUInt, has_hidden: 0, B: 3, T: 100, F: 64}
    platforms: [arcs]
    thinker: ">=3.0.9"
