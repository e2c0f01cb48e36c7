"""The comments, docstrings, strings and names of source code."""
