# yaml-language-server: $schema=../../schema/parts.schema.json
format_version: 3
platform: venusa
source: https://github.com/LISTENAI/Lisem/blob/2e44fb65e148fcb13c897927326589fae4f23640/docs/venusa.md
parts:
  - {part: CSK7004J8U, psram_bytes: 8388608}
