"""What a model tells its user: predictions, explanations, metrics and plots."""
