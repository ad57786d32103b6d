# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.10"
extends: "3.0.9"
status: measured
commit: a9e49cac51722316aad94e8a6ae8c2ae53bcd63e
messages:
  unregistered: Node '.*' has no op
shipped_in: the ARCS SDK
