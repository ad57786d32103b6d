# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.8"
extends: "3.0.7"
status: measured
commit: caaa4ff109b31e1ca5a1229db5de37e3cc5e363b
