# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: pad-for-ceil-mode
summary: Replaces ceil_mode by padding at the bottom and the right.
grade: exact
removes: [MaxPool/ceil-mode]
order: 20
function: pad_for_ceil_mode
probes:
  - {id: pool, probe: {op: MaxPool, kernel_shape: [3, 3], ceil_mode: 1}}
