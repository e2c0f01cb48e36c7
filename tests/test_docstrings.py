"""Runs the examples in the package's docstrings."""

import doctest
import importlib
import inspect
import re
from pathlib import Path

import pytest

import likelier
from likelier import NaiveBayes, choices, probability

SOURCE = Path(likelier.__file__).parent
MODULES = [
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(SOURCE.rglob("*.py"))
    if re.search(r"^ *>>> ", path.read_text("utf-8"), re.MULTILINE)
]


@pytest.mark.parametrize("name", MODULES)
def test_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.testmod(importlib.import_module(name), optionflags=flags)
    assert attempted and not failed


@pytest.mark.parametrize("owner", [NaiveBayes, choices, probability, probability.birthday])
def test_each_public_function_has_an_example(owner):
    home = owner.__module__ if inspect.isclass(owner) else owner.__name__
    public = {
        name: function.__doc__ or ""
        for name, function in inspect.getmembers(owner, inspect.isroutine)
        if not name.startswith("_") and function.__module__.startswith(home)
    }
    assert public
    assert [name for name, doc in public.items() if ">>> " not in doc] == []
