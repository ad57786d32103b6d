name: lnnkb check
description: Check a repository's ONNX models against LISTENAI's LNN toolchain, with annotations and a job summary.
inputs:
  args:
    description: Models and options for `lnnkb check`, separated by spaces. Without any, it checks all that lnnkb.toml lists.
    default: ""
  report:
    description: A file to write the HTML report to. It is uploaded as an artifact, also when the check fails.
    default: ""
  artifact:
    description: The name of that artifact. By default `lnnkb-report`, the job's id, and its index in a matrix.
    default: ""
runs:
  using: composite
  steps:
    - name: Install lnnkb
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/lnnkb"
        "$RUNNER_TEMP/lnnkb/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - name: Check the models
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        REPORT: ${{ inputs.report }}
      # ARGS is split and its patterns are expanded, but nothing in it is run.
      run: |
        check() { "$RUNNER_TEMP/lnnkb/bin/lnnkb" check $ARGS --format "$1"; }
        check markdown >>"$GITHUB_STEP_SUMMARY" || true
        if [ -n "$REPORT" ]; then check html >"$REPORT" || true; fi
        check github
    - name: Upload the report
      if: ${{ !cancelled() && inputs.report != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact || format('lnnkb-report-{0}-{1}', github.job, strategy.job-index) }}
        path: ${{ inputs.report }}
        overwrite: true
