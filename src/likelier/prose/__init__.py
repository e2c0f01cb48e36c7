"""Which spans of a file are prose. Each reader takes text whose lines end in a line feed."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

from likelier.prose.masks import Prose
from likelier.prose.plain import read_plain

MARKDOWN = {".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"}
REST = {".rst", ".rest"}
HTML = {".html", ".htm", ".xhtml"}
PYTHON = {".py", ".pyi", ".pyw", ".pyx", ".pxd", ".pxi", ".bzl"}
TEXT = {".txt", ".text"}

# Settings with # comments, which their names would pass off as plain text.
_SETTINGS = re.compile(
    r".*(?:requirements|constraints).*\.(?:txt|in)|(?:robots|entry_points|top_level|sources)\.txt"
    r"|codeowners|procfile|justfile|\.[\w.-]*(?:ignore|attributes|rc|env)|\.env\..*"
)
_SHEBANG = re.compile(r"#! *\S*/(?:env +(?:-\S+ +)*)?([a-z]+)")
_PLAIN_WORD = re.compile(r"""[("'“‘]?[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?)"'”’]*""")
SAMPLE = 4000  # characters that show what a file holds
PLAIN_SHARE = 0.8  # of the tokens of prose are plain words; code and data have far fewer


class ProseReader(NamedTuple):
    """How to find the prose of one kind of file."""

    kind: str  # text, markup or source
    read: Callable[[str], Prose]


PLAIN_TEXT = ProseReader("text", read_plain)


def choose_reader(name: str, text: str, *, guess: bool) -> ProseReader | None:
    """The reader for a file, or None if it may hold anything.

    With `guess`, a file with an unknown extension is plain text if it reads like sentences.
    """
    path = PurePath(name.lower())
    if path.suffix in MARKDOWN:
        from likelier.prose.markdown import read_markdown

        return ProseReader("markup", read_markdown)
    if path.suffix in REST or path.name.endswith(".rst.txt"):
        from likelier.prose.rest import read_rest

        return ProseReader("markup", read_rest)
    if path.suffix in HTML:
        from likelier.prose.html import read_html

        return ProseReader("markup", read_html)
    settings = _SETTINGS.fullmatch(path.name)
    if path.suffix in TEXT and not settings and path.name != "cmakelists.txt":
        return PLAIN_TEXT

    from likelier.prose.source import read_python, read_source

    shebang = _SHEBANG.match(text)
    language = shebang[1] if shebang else "bash" if settings else None
    if path.suffix in PYTHON or language in ("python", "uv"):
        return ProseReader("source", read_python)
    if lexer := _lexer(PurePath(name).name, text[:SAMPLE], language):
        return ProseReader("source", partial(read_source, lexer=lexer))
    if not shebang and (guess or not path.suffix) and _reads_like_prose(text[:SAMPLE]):
        return PLAIN_TEXT
    return None


def _lexer(name: str, sample: str, language: str | None) -> Any:
    from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
    from pygments.util import ClassNotFound

    with suppress(ClassNotFound):
        if language:
            return get_lexer_by_name({"node": "js"}.get(language, language))
    with suppress(ClassNotFound):
        return get_lexer_for_filename(re.sub(r"\.jsonc$", ".json", name), sample)
    return None


def _reads_like_prose(sample: str) -> bool:
    tokens = [token for token in sample.split() if token.strip("-*#=>0123456789.")]
    return sum(bool(_PLAIN_WORD.fullmatch(token)) for token in tokens) >= PLAIN_SHARE * len(tokens)
