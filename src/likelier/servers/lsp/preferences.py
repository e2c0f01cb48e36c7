"""The settings that a client may send. All others come from each file's project."""

from typing import NamedTuple

from likelier.errors import LikelierError

SEVERITIES = ("error", "warning", "information", "hint")  # the protocol numbers them from 1


class Preferences(NamedTuple):
    """A switch that is None is left to each file's settings."""

    severity: str = "information"
    identifiers: bool | None = None
    strict: bool | None = None

    def updated(self, sent: object) -> "Preferences":
        """These, with what the client sent. Null or empty values change nothing.

        >>> Preferences().updated({"likelier": {"strict": True, "severity": None}})
        Preferences(severity='information', identifiers=None, strict=True)
        """
        if isinstance(sent, dict) and "likelier" in sent:
            sent = sent["likelier"]
        if _is_empty(sent):
            return self
        if not isinstance(sent, dict):
            raise LikelierError("The editor's settings for Likelier must be an object.")
        # Some clients send every server's section.
        given = {k: v for k, v in sent.items() if not _is_empty(v) and not isinstance(v, dict)}
        for key, value in given.items():
            if key not in self._fields:
                raise LikelierError(
                    f"The editor cannot set {key!r}, only {', '.join(self._fields)}."
                    " Other settings belong in likelier.toml."
                )
            if key == "severity" and value not in SEVERITIES:
                raise LikelierError(f"severity must be one of {', '.join(SEVERITIES)}.")
            if key != "severity" and not isinstance(value, bool):
                raise LikelierError(f"{key} must be true or false.")
        return self._replace(**given)


def _is_empty(value: object) -> bool:
    return value in (None, "", [], {})
