"""Adjusts a lattice by what the decoder cannot see. `rescorer` applies the other modules in turn.

All but `searches` and `mentions` are compiled, as the kernel is.
"""
