"""Models that carry a Hunspell dictionary."""
