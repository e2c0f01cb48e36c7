"""`likelier serve`: a local page, its JSON calls, and LanguageTool's API."""
