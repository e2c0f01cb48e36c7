"""The loops of the readers that visit every character, compiled by Cython."""
