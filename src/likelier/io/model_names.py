"""Tells the name of a language, such as de or pt-BR, from the path of a model."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from likelier.io.files import StrPath
from likelier.runtime.regex import lazy_regex

DEFAULT = "en"  # always the bundled model, whatever files there are
# A language, and then a script, a region or a variety: sr-Latn-RS, de_DE_frami.
_NAME = lazy_regex(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,12}){0,3}")


class ModelName(str):
    """A language's name in its usual spelling. It is never taken for a file's."""

    @property
    def language(self) -> str:
        return str(self).partition("-")[0]


class ModelList(str):
    """Several models, as "en,de" spells them. A file's name may itself hold a comma."""

    models: tuple[ModelName | Path, ...]


def joined(models: Iterable[ModelName | Path]) -> str:
    """What stands for some models, each of which is resolved already."""
    first, *others = unique = tuple(dict.fromkeys(models))
    if not others:
        return first if isinstance(first, ModelName) else str(first)
    several = ModelList(",".join(map(str, unique)))
    several.models = unique
    return several


def resolve_models(model: StrPath, folder: Path = Path()) -> tuple[ModelName | Path, ...]:
    """`resolve_model` for each of a list. A file whose name has a comma comes before a list.

    >>> resolve_models("en, de_at,")
    ('en', 'de-AT')
    """
    if isinstance(model, ModelList):
        return model.models
    if not isinstance(model, str) or "," not in model or os.path.isfile(folder / model):  # noqa: PTH113
        return (resolve_model(model, folder),)
    names = [name for part in model.split(",") if (name := part.strip())] or [model]
    return tuple(dict.fromkeys(resolve_model(name, folder) for name in names))


def model_name(text: str) -> ModelName | None:
    """The name that a string spells, if it has the shape of one.

    >>> model_name("de_de"), model_name("SR-LATN"), model_name("de.likelier")
    ('de-DE', 'sr-Latn', None)
    """
    if not _NAME.fullmatch(text):
        return None
    language, *rest = re.split("[-_]", text.lower())
    cases = {2: str.upper, 4: str.title}  # a region, a script
    return ModelName("-".join([language, *(cases.get(len(p), str.lower)(p) for p in rest)]))


def resolve_model(model: StrPath, folder: Path = Path()) -> ModelName | Path:
    """What `model` means in a folder. A file that lies there comes before a language."""
    if isinstance(model, ModelName):
        return model
    name = model_name(model) if isinstance(model, str) else None
    return name if name and (model == DEFAULT or not (folder / model).is_file()) else folder / model
