"""Finds a masked language model in a folder or on the Hugging Face hub, and loads it safely."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from likelier.errors import LikelierError, ModelError
from likelier.runtime.extras import needing

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

ENGLISH, CHINESE = "distilbert/distilroberta-base", "google-bert/bert-base-chinese"  # the defaults
WEIGHTS = "model*.safetensors"  # any other form of weights can run code when it is loaded
FILES = [WEIGHTS, "*.json", "*.txt", "*.model"]
NOT_PATHS = "name_or_path", "_name_or_path"  # keys that only record where a model was trained
_loading = Lock()


def network(name: str) -> "Network":
    """The model in an absolute folder, or else of this name on the hub. A process loads it once."""
    with _loading:
        return _network(name)


def absolute_name(name: str) -> str:
    """A model's name, with a folder's made absolute so that it holds in any working folder.

    That may be a stranger's, so no folder in it stands in for a default.
    """
    is_folder = name not in (ENGLISH, CHINESE) and Path(name).is_dir()
    return str(Path(name).resolve()) if is_folder else name


def require_extra() -> None:
    with needing("neural", "A neural model"):
        import torch  # noqa: F401
        import transformers  # noqa: F401


@cache
def _network(name: str) -> "Network":
    require_extra()
    from likelier.spelling.engines.neural.network import Network

    return Network(*load(name))


def load(name: str) -> tuple[Any, Any]:
    """The model and its tokenizer."""
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    folder = Path(name) if Path(name).is_absolute() and Path(name).is_dir() else _downloaded(name)
    if not any(folder.glob(WEIGHTS)):
        raise ModelError(f"{name} has no model.safetensors, the only weights that Likelier loads.")
    safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    try:
        _refuse_outside_files(folder)
        with _quietly():
            model, report = AutoModelForMaskedLM.from_pretrained(
                folder, use_safetensors=True, output_loading_info=True, **safely
            )
            tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
    except Exception as error:  # each of its parts fails in a class of its own
        raise ModelError(f"{name} is no masked language model: {_cause(error)}") from error
    if report["missing_keys"] or tokenizer.mask_token is None:
        raise ModelError(f"{name} is no masked language model: it cannot predict a hidden word.")
    return model, tokenizer


def _refuse_outside_files(folder: Path) -> None:
    """Transformers opens files that a model's settings name, in its folder or the working one."""
    for file in folder.rglob("*.json"):
        if file.name == "tokenizer.json":  # it is large, and holds only tokens
            continue
        for text in _strings(json.loads(file.read_bytes())):
            beside = Path(os.path.normpath(folder / text))  # the hub's cache is made of links
            if _is_outside(beside, folder) or (
                os.path.exists(text) and _is_outside(Path(text).resolve(), folder, Path.cwd())  # noqa: PTH110
            ):
                raise ValueError(f"{file.name} names {text!r}, which is outside its folder.")


def _is_outside(path: Path, *folders: Path) -> bool:
    exists = os.path.exists(path)  # noqa: PTH110 (this never raises)
    return exists and not path.is_dir() and not any(map(path.is_relative_to, folders))


def _strings(value: object) -> Iterator[str]:
    """The values in some JSON that are strings."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in NOT_PATHS]
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _downloaded(name: str) -> Path:
    """The hub is asked unless the cache is known to have every file, and only for those missing."""
    from huggingface_hub import errors, get_cached_repo_tree, snapshot_download

    try:
        with suppress(errors.LocalEntryNotFoundError, errors.CachedRepoTreeNotFoundError):
            get_cached_repo_tree(name)  # without this list of files, any part passes for the whole
            return Path(snapshot_download(name, allow_patterns=FILES, local_files_only=True))
        return Path(snapshot_download(name, allow_patterns=FILES))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise LikelierError(f"{name} is neither a folder nor a model on the hub.") from error
    except Exception as error:
        raise LikelierError(f"Cannot download {name}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the report on unused weights, and the bar for a load that takes a moment."""
    from transformers.utils import logging

    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
