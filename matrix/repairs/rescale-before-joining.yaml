# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: rescale-before-joining
summary: Brings each input of an iqCat to the output's scale with a Requant of its own.
grade: exact
removes: [iqCat/coarser-output, iqCat/rescale-to-psram, iqCat/last-to-psram, iqCat/staged-row, iqCat/nested-rescale]
order: 20
function: rescale_before_joining
probes:
  - id: coarser
    probe: {op: iqCat, parts: ["int8[1, 8, 4, 4] @ 32", "int8[1, 8, 4, 4] @ 16"], scale_o: 16}
    platforms: [venusa]
    thinker: <3.0.6
  - id: to-psram
    probe: {op: iqCat, scale_o: 64, options: "-m subject.out:psram"}
    platforms: [venus]
  - id: nested
    probe:
      op: iqCat
      before:
        - {op: iqCat, as: left, parts: ["int8[1, 8, 4, 4] @ 16", "int8[1, 8, 4, 4] @ 32"], scale_o: 32}
        - {op: iqCat, as: right, parts: ["int8[1, 8, 4, 4] @ 16", "int8[1, 8, 4, 4] @ 16"]}
      parts: ["@left", "@right"]
      scale_o: 16
