# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.13"
extends: "3.0.12"
status: read
commit: d379ecbcdd0e45bb4d11d31eaf9edfb7def5945e
changes_read: true
