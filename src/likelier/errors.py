"""The errors that bad input raises. The command line prints them without a traceback."""


class LikelierError(ValueError):
    """Bad input. The message names the cause."""


class ModelError(LikelierError):
    """A model file that is damaged, foreign, newer than this release or of the wrong kind."""


class UnknownSetting(LikelierError):
    """Its arguments are the file, the key and all the keys, so that a front end can guess."""

    def __str__(self) -> str:
        where, key, keys = self.args
        return f"{where} has no setting {key!r}. The settings are {', '.join(keys)}."
