"""Incremental training: adding rows to a model, and tuning it again without the old rows."""
