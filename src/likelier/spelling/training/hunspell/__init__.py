"""Builds a model from a Hunspell dictionary and word frequencies, with no corpus."""
