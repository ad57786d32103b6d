# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.14"
extends: "3.0.10"
status: read
commit: 8bb3381b16c3ba40a3b1beb0f345e1e516fa9347
note: >-
  The records of Thinker 3.0.14 are for commit 8bb3381b, which is 3.0.14 plus later work and calls itself 3.1.0. It was
  not run. Its Quant checks, constant folding, fusions, choice of layout and tensor placement could not be read and are
  taken from 3.0.10, so memory figures are estimates.
