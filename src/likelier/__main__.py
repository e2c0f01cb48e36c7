"""`python -m likelier`."""

from likelier.cli import main

main()
