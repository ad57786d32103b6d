# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.12"
extends: "3.0.11"
status: read
commit: 97d3aaa12663cc63840e2719e67cb510c7a22716
changes_read: true
