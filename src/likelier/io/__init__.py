"""Users' files: decoding, atomic writes, walking, tables and the model container."""
