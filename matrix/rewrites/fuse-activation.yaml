# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: fuse-activation
summary: A Relu that alone reads a 2-D convolution's output is done by the convolution.
order: 20
marks:
  fused: Done by the node before it.
operators:
  Conv2dInt: &sole-relu {when: "y.uses == 1 and y.consumers == ['Relu'] and not y.is_output"}
  ConvTranspose2dInt: *sole-relu
constants:
  Relu: 1
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/cr_fusion.py}
