"""The affixes and inflections that make words which a corpus lacks."""
