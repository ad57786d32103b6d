# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 2
rewrite: swap-layout
summary: A convolution or pool whose row band is too large runs on the transposed map, if its column band fits.
order: 70
marks:
  swapped: Runs with height and width swapped.
operators:
  Conv2dInt: &convolution
    when: layout_row_bytes > layout_limit and layout_column_bytes <= layout_limit
    swaps: "['kernel_shape', 'strides', 'dilations', 'pads']"
  ConvTranspose2dInt: *convolution
  MaxPool:
    when: layout_row_bytes > limits.band_bytes and layout_column_bytes <= limits.band_bytes
    swaps: "['kernel_shape', 'strides', 'pads']"
  AvgPool2dInt: {when: layout_row_bytes > limits.band_bytes and layout_column_bytes <= limits.band_bytes, swaps: "[]"}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/layout_convert.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/base/OperatorLayout.py}
