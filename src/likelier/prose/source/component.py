"""The prose of Vue, Svelte and Astro components: their text, and their scripts' comments."""

import re

from likelier.prose.brackets import end_of_braces
from likelier.prose.markup.html import without_tags
from likelier.prose.masks import OBJECT, Prose, assemble, gap, merge_objects
from likelier.prose.source.languages import lexer_named
from likelier.prose.source.reader import read_source

_ATTRIBUTES = r"""(?:"[^"]*+"|'[^']*+'|[^<>"'])*+"""
_CODE = re.compile(
    rf"<(?P<name>script|style|i18n|docs|template(?=\s[^<>]*?lang=(?!.html)))(?=[\s>])"
    rf"(?P<attributes>{_ATTRIBUTES})(?<!/)>(?P<body>[\s\S]*?)(?:</(?P=name)\s*>|\Z)"
    r"|\A---\n(?P<front>[\s\S]*?)(?:\n---|\Z)|<!--[\s\S]*?(?:-->|\Z)|\{"
)
_LANGUAGE = re.compile(r"""\blang=["']?(\w+)""")
_LEXERS = {"script": "javascript", "js": "javascript", "jsx": "javascript", "ts": "typescript"}
_LEXERS |= {"tsx": "tsx", "style": "css", "scss": "scss", "less": "less"}


def read_component(text: str) -> Prose:
    """The mask of a component. Whatever stands in braces is code."""
    pieces: list[str] = []
    programs = []
    done = 0
    while found := _CODE.search(text, done):
        start, end = found.span()
        if found[0] == "{":
            end = end_of_braces(text, start)
        elif found["front"]:
            programs.append((found.span("front"), "typescript"))
        elif found["name"]:
            declared = _LANGUAGE.search(found["attributes"])
            if language := _LEXERS.get(declared[1] if declared else found["name"]):
                programs.append((found.span("body"), language))
        # A block of Svelte's, such as {#if a}, parts words. An expression is one.
        is_word = found[0] == "{" and not text.startswith(("{#", "{:", "{/"), start)
        pieces += (
            text[done:start].replace("\n", " "),
            OBJECT * (end - start) if is_word else gap(end - start),
        )
        done = end
    mask = merge_objects(without_tags("".join([*pieces, text[done:].replace("\n", " ")])))
    parts: list[tuple[int, Prose]] = []
    done = 0
    for (start, end), language in programs:
        if lexer := lexer_named(language):
            parts += (done, Prose(mask[done:start])), (start, read_source(text[start:end], lexer))
            done = end
    return assemble(len(text), [*parts, (done, Prose(mask[done:]))])
