# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: place
summary: Constants go to PSRAM, tensors above --threshold4 too, and the rest to shared memory, unless -m says otherwise.
order: 90
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/combine.py}
