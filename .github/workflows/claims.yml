# Safe for forks: the trigger is pull_request, the token only reads and is not kept, no secret is used, and the result
# goes to the job summary, which needs no permission. No text from the pull request is put into a script.
name: Claims

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: claims-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  claims:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge commit, and the base branch as its first parent
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11" # the newest on which the vendor's packer starts
          cache: pip
      - name: Install
        id: install
        run: pip install --editable .

      - name: Lint the records
        run: lnnkb lint --format github

      - name: Publish what changes for users
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          lnnkb diff HEAD^ HEAD --format markdown --models examples >> "$GITHUB_STEP_SUMMARY" ||
            echo "The claims could not be compared in full; the log says why." >> "$GITHUB_STEP_SUMMARY"

      - name: Replay the stored observations
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: lnnkb verify --replay

      - name: Verify the touched claims against the real packer
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          # After a change of the record format the base does not load, and everything counts as touched.
          lnnkb diff HEAD^ HEAD --toolchain 3.0.4 --format rules > "$RUNNER_TEMP/rules" || echo '*' > "$RUNNER_TEMP/rules"
          mapfile -t rules < "$RUNNER_TEMP/rules"
          if [ "${#rules[@]}" -gt 0 ]; then
            lnnkb toolchain install
            lnnkb verify --check -- "${rules[@]}"
          fi
