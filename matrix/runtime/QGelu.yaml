# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: QGelu
conditions:
  - id: measured-scale
    use: smooth-scales
  - id: output-width
    use: smooth-output
proofs:
  - id: odd-size
    claim: direct
    since: "3.0.9"
    probe: {x: "int8[1, 999] @ 1", scale_o: 1}
  - id: finest
    claim: direct
    since: "3.0.9"
    probe: {x: "int8[1, 999] @ 32768", scale_o: 32768}
  - id: psram
    claim: direct
    since: "3.0.9"
    probe: {x: "int8[1, 40000]", options: --threshold4 4096}
  - id: dynamic
    claim: direct
    since: "3.0.9"
    probe: {x: "int8[8, 't']", options: "-c t=8:64:8"}
  - {id: most-channels, claim: direct, probe: {x: "int8[1, MANY, 1, 2]"}}
  - {id: tallest, claim: direct, probe: {x: "int8[1, 1, MANY, 2]"}}
  - {id: widest, claim: direct, probe: {x: "int8[1, 1, 2, MOST]"}}
