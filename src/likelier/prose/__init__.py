"""Which spans of a file are prose. Each reader takes text whose lines end in a line feed.

A format is a module with a function from a text to its `Prose`, and one line in FORMATS.
A programming language is one entry in `source.languages`. `office` reads what is not text.
`safety` has the second opinion on a change. Nothing is imported before a file needs it.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from itertools import filterfalse, islice
from math import ceil
from posixpath import splitext
from types import ModuleType
from typing import NamedTuple

from likelier.prose.masks import Change, Prose, second_opinion
from likelier.prose.plain import read_plain
from likelier.prose.spans import finish, switched
from likelier.runtime.regex import lazy_regex

# For each module, the endings of its files, or their whole names. Its function is read_MODULE.
FORMATS = {
    "asciidoc": ".adoc .asciidoc",
    "commit": "commit_editmsg merge_msg squash_msg tag_editmsg notes_editmsg edit_description",
    "component": ".vue .svelte .astro",
    "docbook": ".dbk .docbook .dita .ditamap",
    "html": ".html .htm .xhtml",
    "latex": ".tex .ltx .latex .rnw .snw",
    "markdown": ".md .markdown .mdown .mkd .qmd .rmd",
    "mdx": ".mdx",
    "notebook": ".ipynb",
    "org": ".org",
    "pod": ".pod",
    "rest": ".rst .rest .rst.txt",
    "subtitles": ".srt .vtt",
    "typst": ".typ",
}
_MODULES = {ending: module for module, endings in FORMATS.items() for ending in endings.split()}
# Files that are not text, and their modules in office/.
OFFICE = {".odt": "odt", ".ott": "odt", ".pdf": "pdf"}
OFFICE |= dict.fromkeys((".docx", ".docm", ".dotx", ".dotm"), "docx")
# Formats that share their endings with any data, each with what shows it.
_API = "openapi", r"""(?:openapi|swagger|asyncapi)["']?\s*+:[\s"'|>-]*+\d"""
_BY_CONTENT = dict.fromkeys((".yaml", ".yml", ".json"), _API) | {
    ".xml": (
        "docbook",
        r"\A(?:\s|<\?[^>]*+>|<!--[\s\S]*?-->)*+<(?:!DOCTYPE [^>\[]*?(?:DocBook|DITA)"
        r"|[^<>]*?docbook\.org/ns|(?:!DOCTYPE )?(?:(?:book|part|article|chapter|appendix|preface"
        r"|refentry|para|\w*sect(?:ion|\d)?|gloss\w+|\w+list)[\s>][\s\S]*?<(?:sim)?para[\s>]"
        r"|(?:topic|concept|task|reference)\s[\s\S]*?<(?:con|task|ref)?body>))",
    )
}
_HOLD_PROGRAMS = ("component", "docbook", "notebook", "openapi")  # in source/, and not markup/
TEXT = (".txt", ".text")
# Where the Language Server Protocol or an editor has another name for a language.
_EDITORS_NAMES = {
    "dockercompose": "yaml",
    "git-commit": "commit",
    "gitcommit": "commit",
    "javascriptreact": "javascript",
    "quarto": "markdown",
    "restructuredtext": "rest",
    "scminput": "commit",
    "shellscript": "bash",
    "typescriptreact": "tsx",
    "vb": "vbnet",
}

# Settings with # comments, which their names would pass off as plain text.
_SETTINGS = lazy_regex(
    r"(?P<patterns>\.[\w.-]*(?:ignore|attributes))"
    r"|(?P<settings>.*(?:requirements|constraints).*\.(?:txt|in)|codeowners|procfile|justfile"
    r"|(?:robots|entry_points|top_level|sources)\.txt|\.[\w.-]*(?:rc|env)|\.env\..*)"
)
_SHEBANG = lazy_regex(r"#! *\S*/(?:env +(?:-\S+ +)*)?([a-z]+)")
_PLAIN_WORD = r"""[("'“‘]?[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?)"'”’]*"""
SAMPLE = 4000  # characters that show what a file holds
PLAIN_SHARE = 0.8  # of the tokens of prose are plain words; code and data have far fewer


class ProseReader(NamedTuple):
    """How to find the prose of one kind of file."""

    kind: str  # text, markup or source
    parse: Callable[[str], Prose]
    markup: str = ""  # its key in FORMATS

    def read(self, text: str) -> Prose:
        """The prose of a text, less what the text switches off. The mask is final."""
        mask, guards = self.parse(text)
        if self.parse is not read_plain:
            mask = finish(switched(text, mask)[0])
        if self.markup:
            guards += (second_opinion(len(text), partial(self._unsafe, text)),)
        return Prose(mask, guards)

    def _unsafe(self, text: str, changes: Sequence[Change]) -> set[Change]:
        from likelier.prose.safety.markup import unsafe_in_markup
        from likelier.prose.safety.rereading import changing_markup

        mask = self.read(text).mask  # few texts get here, so none keeps its mask
        by_cell = self.markup == "notebook"  # each has a guard of its own
        unsafe = set() if by_cell else unsafe_in_markup(self.markup, text, mask, changes)
        rest = [change for change in changes if change not in unsafe]
        return unsafe | changing_markup(lambda text: self.read(text).mask, text, mask, rest)

    def remembering(self) -> "ProseReader":
        """A reader for one text after another, each an edit of the last."""
        from likelier.prose.markup.markdown import read_markdown
        from likelier.prose.markup.markdown_cache import MarkdownParts

        return self._replace(parse=MarkdownParts()) if self.parse is read_markdown else self


PLAIN_TEXT = ProseReader("text", read_plain)


def choose_reader(name: str, text: str, *, guess: bool) -> ProseReader | None:
    """The reader for a file's name and the start of its text, or None if it may hold anything.

    With `guess`, a file with an unknown extension is plain text if it reads like sentences.
    """
    lower = name.lower()
    for ending in _endings(lower):
        if module := _MODULES.get(ending):
            return _markup_reader(module)
    settings = _SETTINGS.fullmatch(lower)
    if lower.endswith(TEXT) and not settings and lower != "cmakelists.txt":
        return PLAIN_TEXT

    from likelier.prose.source.languages import lexer_for_file, lexer_named
    from likelier.prose.source.reader import read_source

    shebang = _SHEBANG.match(text)
    language = shebang[1] if shebang else (settings and settings.lastgroup) or ""
    if lexer := lexer_named(language) or lexer_for_file(name, _endings(lower), text[:SAMPLE]):
        read: Callable[[str], Prose] = partial(read_source, lexer=lexer)
        if other := _BY_CONTENT.get(splitext(lower)[1]):
            read = partial(_read_by_content, *other, read)
        return ProseReader("source", read)
    if not shebang and (guess or "." not in name[1:]) and _reads_like_prose(text[:SAMPLE]):
        return PLAIN_TEXT
    return None


def is_office(name: str) -> bool:
    """Whether a file's text must be extracted, by its name."""
    return splitext(name)[1].lower() in OFFICE


def office_module(name: str) -> ModuleType:
    """The module that extracts the text of such a file."""
    return import_module(f"{__name__}.office.{OFFICE[splitext(name)[1].lower()]}")


def name_for_language(language: str) -> str | None:
    """A file's name for a language as editors call it, or None if it is unknown.

    >>> [name_for_language(language) for language in ("markdown", "rust", "plaintext", "zig2")]
    ['untitled.md', 'untitled.rs', 'untitled.txt', None]
    """
    from likelier.prose.source.languages import LANGUAGES
    from likelier.prose.source.lexers import pygments_ending

    name = _EDITORS_NAMES.get(language.lower(), language.lower())
    if name in ("", "plaintext", "plain", "text", "txt", "fundamental", "mail"):
        return "untitled.txt"
    files = [*FORMATS.items(), *(keys.split(":") for keys in LANGUAGES)]
    endings = (ends.split()[0] for names, ends in files if ends and name in names.split())
    own = (f".{name}" for _, ends in files if f".{name}" in ends.split())
    ending = next(endings, None) or next(own, None) or pygments_ending(name)
    if ending in TEXT:  # Pygments gives it to some languages of code
        return None
    return f"untitled{ending}" if ending and ending.startswith(".") else ending


def _markup_reader(module: str) -> ProseReader:
    package = "source" if module in _HOLD_PROGRAMS else "markup"
    read = getattr(import_module(f"{__name__}.{package}.{module}"), f"read_{module}")
    return ProseReader("markup", read, markup=module)


def _read_by_content(module: str, sign: str, as_data: Callable[[str], Prose], text: str) -> Prose:
    """The sign may lie anywhere, since programs sort the keys that they write."""
    return _markup_reader(module).read(text) if re.search(sign, text) else as_data(text)


def _endings(name: str) -> list[str]:
    """For a.rst.txt: itself, .rst.txt and .txt."""
    return [name, *(name[at:] for at, letter in enumerate(name) if letter == ".")]


def _reads_like_prose(sample: str) -> bool:
    tokens = [token for token in sample.split() if token.strip("-*#=>0123456789.")]
    others = filterfalse(re.compile(_PLAIN_WORD).fullmatch, tokens)
    allowed = len(tokens) - ceil(PLAIN_SHARE * len(tokens))
    return not any(islice(others, allowed, None))
