"""Counts, likelihoods and optimisers, on plain arrays."""
