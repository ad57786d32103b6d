# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.11"
extends: "3.0.10"
status: read
commit: aeffb17643e2cf098c8942f2e33748ced9c54350
changes_read: true
