# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: no-prefetch
summary: Packs with --dma_prefetch False.
grade: exact
cost: Every layer reads its weights from PSRAM as it computes.
removes: [LSTMInt/prefetch, GRUInt/prefetch, Graph/prefetch-list]
order: 70
function: set_options
constants:
  choices: [{dma_prefetch: false}]
platforms: [arcs, venusa]
probes:
  - id: lstm
    probe: {op: LSTMInt, before: [{op: Relu, C: 64}], x: "int8[1, 16, 16]"}
