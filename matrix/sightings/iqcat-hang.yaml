# yaml-language-server: $schema=../../schema/sighting.schema.json
format_version: 3
sighting: iqcat-hang
# The report names the board arcs_mini, which has this part by the SDK's table.
part: LS2684L0U
thinker: "3.0.10"
# The report blames iqCat itself, so the pattern leaves out the convolutions of its smallest case.
pattern: [iqCat]
outcome: hangs
says: >-
  tForward never returned from a convolution, an iqCat of two inputs and another convolution, which the simulator runs.
  The model was not published.
advice: Run the self-test of `lnnkb firmware` on your board, and report what it shows.
source: https://github.com/justa-cai/listenai-arcs_mini/blob/a90229417f438bc6c03661b539241b953a5c7a3c/README.md
