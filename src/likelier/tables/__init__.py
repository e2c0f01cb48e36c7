"""Tables. `detect` says how a file is laid out, `read` gives its rows, and `rewrite` edits cells.

Only `read` imports NumPy and Polars.
"""
