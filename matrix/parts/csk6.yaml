# yaml-language-server: $schema=../../schema/parts.schema.json
format_version: 3
platform: venus
source: https://github.com/LISTENAI/docs-csk6/blob/006450553d6de4eed263b06b00962d94c56586f7/overview/chips.md
parts:
  - {part: CSK6002, psram_bytes: 8388608}
  - {part: CSK6011A, psram_bytes: 8388608}
  - {part: CSK6012, psram_bytes: 8388608}
