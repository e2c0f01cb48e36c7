"""The languages that a request may name. It can never name a file, or start a download."""

from importlib.util import find_spec

from likelier.errors import LikelierError
from likelier.io.model_names import DEFAULT, ModelName, model_name
from likelier.spelling.engines.hunspell.installed import choose, dictionaries, short_names
from likelier.spelling.registry import BUNDLED

NAMES = {"en": "English", "en-GB": "English (GB)", "en-US": "English (US)", "zh": "Chinese"}


class Languages:
    """Those of the server's own `model`, the bundled ones, and the installed dictionaries."""

    def __init__(self, model: str, language: str) -> None:
        self.own = [ModelName(code) for code in (language or DEFAULT).split(",")]
        self._is_default = model == DEFAULT
        self._installed = dictionaries() if find_spec("hunspell") else {}

    def codes(self) -> list[str]:
        return list(dict.fromkeys([*self.own, *BUNDLED, *self._installed]))

    def distinct(self) -> list[str]:
        """The server's own, as one, and then a code for each other model that `choose` gives."""
        others = (
            code for code in (*BUNDLED, *short_names(self._installed)) if self.choose(code)[1]
        )
        return list(dict.fromkeys([",".join(self.own), *others]))

    def choose(self, code: str) -> tuple[str, str | None]:
        """The usual spelling of a code, and its model. None is the server's own."""
        if code == "auto":
            return self.own[0], None
        if name := model_name(code):
            if not self._is_default and any(own.language == name.language for own in self.own):
                return name, None
            if name in BUNDLED or choose(name, self._installed):
                return name, name
            if name.language in BUNDLED:
                return name, ModelName(name.language)
        raise LikelierError(
            f"This server has no language {code[:40]!r}. It has {', '.join(self.distinct())}."
        )
