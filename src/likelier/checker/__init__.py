"""Checking and fixing files: which files, which spans of them are prose, and safe rewriting."""
