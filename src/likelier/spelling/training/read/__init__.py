"""Reads and counts what a model learns from: corpora, lists and ARPA files."""
