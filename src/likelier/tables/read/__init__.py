"""Reading a table as batches of Polars frames, to learn from it."""
