"""Builds spelling models. Unlike correcting, this needs NumPy."""
