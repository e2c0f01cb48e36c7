- id: likelier
  name: Check spelling
  description: Report typos in prose, comments and docstrings.
  entry: likelier check --force-exclude
  language: python
  types: [text]
  require_serial: true

- id: likelier-fix
  name: Fix spelling
  description: Rewrite typos in prose, comments and docstrings.
  entry: likelier fix -w --force-exclude
  language: python
  types: [text]
  require_serial: true
