"""Rewriting some cells of a table, with every other value left as it was."""
