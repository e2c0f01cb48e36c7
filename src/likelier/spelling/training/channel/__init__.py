"""The error model, P(typed | word), by letters and by sounds."""
