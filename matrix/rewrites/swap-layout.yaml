# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: swap-layout
summary: >-
  A convolution or pool whose row band is too large runs on the transposed map, if its column band fits.
  From 3.0.7 a search over costs also swaps the nodes behind it, and long runs of convolutions.
order: 70
marks:
  swapped: Runs with height and width swapped.
  swapped-flat: The first node that is to run swapped although a tensor of it has no height and width.
  swapped-on-trial: Inherits an output, and is swapped on a path that lasts to the end of the search.
  stranded: Gets a map that is swapped, or is not, against what the packer takes it for.
  swapped-output: Gives a graph output that nothing transposes back.
operators:
  Conv1dInt: {required: false, swaps: "[]", cost: 8}
  Conv2dInt: &convolution
    required: layout_row_bytes > layout_limit and layout_column_bytes <= layout_limit
    swaps: "['kernel_shape', 'strides', 'dilations', 'pads']"
    cost: 8
  ConvTranspose2dInt: *convolution
  MaxPool:
    required: &pool layout_row_bytes > limits.band_bytes and layout_column_bytes <= limits.band_bytes
    swaps: "['kernel_shape', 'strides', 'pads']"
  AvgPool2dInt: {required: *pool, swaps: "[]"}
constants:
  # The search. An operator above may be swapped at its own `cost`, and without one only where that is required.
  beam_width: 4
  upright_cost: 10
  swapped_cost: 15
  required_cost: 5
  swap_cost: 20
  restore_cost: 30
  # Regions are joined only with more Transposes than this, and at most so many forks and regions.
  few_transposes: 4
  most_forks: 2
  most_regions: 14
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/layout_convert.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/base/OperatorLayout.py}
  - {thinker: "3.0.10", file: tools/tpacker/graph_optimizer/layout_convert.py}
