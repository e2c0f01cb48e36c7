"""Findings and edits, written for people and for other programs."""
