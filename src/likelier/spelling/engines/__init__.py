"""Engines turn masked text into a lattice: by n-grams, a dictionary or a language model."""
