# For the repositories of lnnkb's users; docs/guide/project.md shows how to take them in.
- id: lnnkb-check
  name: lnnkb check
  description: Check every model that lnnkb.toml lists, whenever a model or the project file changes.
  entry: lnnkb check
  language: python
  files: (?i)\.onnx$|(^|/)(lnnkb|pyproject)\.toml$
  pass_filenames: false
- id: lnnkb-check-changed
  name: lnnkb check
  description: Check only the models that changed. This needs no project file.
  entry: lnnkb check
  language: python
  files: (?i)\.onnx$
  require_serial: true
