# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: quantize-concatenation
summary: Joins the quantized tensors with iqCat in place of a float Concat.
grade: exact
removes: [Concat/unlisted]
order: 30
function: quantize_concatenation
probes:
  - {id: channels, probe: {op: Concat, axis: 1}}
