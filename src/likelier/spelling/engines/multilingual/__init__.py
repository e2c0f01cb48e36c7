"""Several models at once: each passage goes to the model of its language."""
