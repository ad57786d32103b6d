# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: widen-workspace
summary: Puts a batch norm that changes nothing ahead of the node, so that the packer plans a large enough workspace.
grade: exact
cost: The input is copied, and shared memory grows by what the kernel writes beyond its plan.
removes:
  [AvgPool2dInt/beyond-plan, AvgPool2dInt/overrun, LayerNormInt/beyond-plan, LayerNormInt/overrun, LinearInt/overrun,
   LogSoftmaxInt/beyond-plan, LogSoftmaxInt/overrun, SoftmaxInt/beyond-plan, SoftmaxInt/overrun]
order: 70
function: widen_workspace
probes:
  - {id: many-rows, probe: {op: LayerNormInt, T: 8}, platforms: [arcs]}
  - {id: one-row, probe: {op: LayerNormInt, T: 1}, platforms: [arcs]}
  - id: global-pool
    probe: {op: AvgPool2dInt, C: 16, H: 7, W: 7, kernel_shape: [7, 7]}
    platforms: [venus]
  - {id: classes, probe: {op: LogSoftmaxInt, N: 1, F: 12}, platforms: [venusa]}
