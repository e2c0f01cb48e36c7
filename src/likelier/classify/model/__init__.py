"""A trained classifier: its settings, its counts, its scores and its file."""
