"""The language server, with the caches that keep an open file's findings current."""
