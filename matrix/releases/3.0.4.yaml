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
# The structures of executor/c_api, as gcc sizes them for RV32 and for x86-64.
tables:
  chip:
    model: 96
    executor: 80
    memory: 16
    tensor: 64
    shape: 32
    operator_type: 20
    name_list: 12
    size_program: 40
    size_graph: 48
    transfer: 16
    transfer_list: 16
    transfer_queue: 3848
  simulator:
    model: 168
    executor: 104
    memory: 16
    tensor: 64
    shape: 32
    operator_type: 40
    name_list: 24
    size_program: 48
    size_graph: 72
    transfer: 16
    transfer_list: 16
    transfer_queue: 7688
  operator_bytes:
    ArgMax: 32
    AvgPool2dInt: 32
    Concat: 32
    Conv1dInt: 32
    Conv2dInt: 48
    ConvTranspose2dInt: 48
    GRUInt: 32
    Gather: 32
    GluInt: 32
    LSTMInt: 32
    LayerNormInt: 32
    LinearInt: 48
    LogSoftmax: 32
    LogSoftmaxInt: 32
    MaxPool: 32
    Pad: 32
    Quant: 32
    Requant: 32
    Resize: 32
    ShuffleChannel: 32
    SoftmaxInt: 32
    Split: 64
    Squeeze: 32
    Transpose: 32
    Unsqueeze: 32
    iqCat: 32
    iqPad: 32
    iqSum: 32
    iqTanh: 32
    topN: 32
    topN2: 32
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
