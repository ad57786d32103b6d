# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.6"
extends: "3.0.5"
status: measured
commit: 78377f0f0ccd168effcbee0fa89ec40ea65e332a
messages:
  unlisted: platform:\w+ do not support
