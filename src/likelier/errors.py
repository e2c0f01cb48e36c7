"""The errors that bad input raises. The command line prints them without a traceback."""


class LikelierError(ValueError):
    """Bad input. The message names the cause."""


class ModelError(LikelierError):
    """A model file that is damaged, foreign, newer than this release or of the wrong kind."""
