# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.7"
extends: "3.0.6"
status: measured
commit: adcc27f62db833ecfd44627720f2023ea0b74873
passes:
  swap-layout: search_layouts
