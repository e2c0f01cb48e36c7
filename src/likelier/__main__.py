"""`python -m likelier`."""

from likelier.cli import run

run()
