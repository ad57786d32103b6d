# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: remove-slice
summary: A Slice that keeps the whole of a fixed axis is removed.
order: 40
marks:
  inherits-output: Its result became a graph output when the Slice behind it was removed.
operators:
  Slice:
    when: >-
      axes is not None and starts.values[0] == 0 and step == 1 and not is_dynamic(length)
      and not is_dynamic(ends.values[0]) and length <= ends.values[0] < constants.open_end
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_slice.py}
