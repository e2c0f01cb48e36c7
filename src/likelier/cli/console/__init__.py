"""The process and the person at it: streams, colour, questions, signals and exit statuses."""
