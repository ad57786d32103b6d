# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.4"
status: measured
commit: 562ddc70886ecbea6b24614ee77a46dfc8e85654
repository: LISTENAI/thinker
default_platform: venus
option_defaults:
  threshold1: 655360
  threshold2: 655360
  threshold3: 655360
  threshold4: 655360
  ramsize: 655360
  psramsize: 8388608
  dma_prefetch: true
messages:
  unregistered: "'NoneType' object has no attribute 'set_input'"
  unlisted: name 'platform' is not defined
passes:
  stream-padding: carry_padding_as_state
  stream-overlap: carry_overlap_as_state
  fuse-activation: fuse_activation
  remove-quant: remove_input_quants
  remove-dequant: remove_output_dequants
  remove-slice: remove_nodes
  transpose-to-reshape: transpose_to_reshape
  merge-reshapes: merge_reshapes
  divide-groups: divide_groups
  pad-ahead: pad_ahead
  swap-layout: swap_height_and_width
  split-outputs: split_outputs
  merge-concatenations: merge_concatenations
  place: place_tensors
install:
  # pythinker declares only onnx, and uses names that newer numpy has dropped.
  requirements: [pythinker==3.0.4, onnx==1.17.0, numpy==1.23.5, sympy, cffi]
  pythons: ["3.11", "3.10", "3.9"]
