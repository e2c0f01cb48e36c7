"""What is found besides misspelled prose."""

from typing import NamedTuple

from likelier.spelling import Finding

RuleFinding = tuple[str, Finding]  # with the name of its rule


class Switches(NamedTuple):
    """Which rules are on. None leaves one to each file's settings."""

    identifiers: bool | None = None
    strict: bool | None = None


SPELLING_ONLY, BY_SETTINGS = Switches(False, False), Switches()
