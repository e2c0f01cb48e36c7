"""The prior of a word in context: n-grams, word classes, and confusable words."""
