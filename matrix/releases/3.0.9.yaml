# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.9"
extends: "3.0.8"
status: measured
commit: b58e7410243951e48d0f037825fe94eff11c69b7
passes:
  remove-slice: remove_nodes_at_any_input
