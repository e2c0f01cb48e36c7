- id: likelier
  name: Check spelling
  description: Report typos in prose, comments, docstrings and documents.
  entry: likelier check --force-exclude
  language: python
  types: [file]  # pre-commit takes a document for any other binary file
  require_serial: true

- id: likelier-fix
  name: Fix spelling
  description: Rewrite typos in prose, comments and docstrings.
  entry: likelier fix -w --force-exclude
  language: python
  types: [text]
  require_serial: true
