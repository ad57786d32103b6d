# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.1.0"
extends: "3.0.14"
status: read
commit: 8bb3381b16c3ba40a3b1beb0f345e1e516fa9347
config_file: [flags-win, prefetch-counts, null-sizes]
note: >-
  The records of Thinker 3.1.0 are for commit 8bb3381b, which states that number but is not yet in its release notes.
