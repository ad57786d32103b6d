# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: leave-spare-blocks
summary: Copies the input and drops the copies, so that the packer gives the hidden state a block that is large enough.
grade: exact
cost: The input is copied several times, and shared memory grows by the copies.
removes: [LSTMInt/beyond-plan, LSTMInt/overrun]
order: 71
function: leave_spare_blocks
constants:
  bytes_per_unit: 4
  copies: 3
platforms: [venusa]
probes:
  - id: sequence
    probe: {op: LSTMInt, T: 16, scale_iw: 1024, options: --dma_prefetch False}
  - id: one-step
    probe: {op: LSTMInt, T: 1, batch_first: 0, hidden_size: 64, options: --dma_prefetch False}
