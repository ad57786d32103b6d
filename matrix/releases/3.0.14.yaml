# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.14"
extends: "3.0.13"
status: read
commit: ff7b442d631a4cdb8c1c32261efc3a0640bdd092
changes_read: true
