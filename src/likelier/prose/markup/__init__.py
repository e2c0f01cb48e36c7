"""The prose of markup languages, one module a format."""
