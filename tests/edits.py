"""Random documents of each format, random edits to them, and the review of an edited text."""

import re

from prose.documents import FORMATS

from likelier.checker.document import Document
from likelier.io.decoding import UTF_8

WORDS = [
    *("recieve", "teh door", "becuase", "contayner", "zorblat", "water", "form", "their", "café"),
    *("the the", "a apple", "a\nhour", "to\nto", "dont", "colour", "favrite", "well-\nknwon"),
]
SENTENCES = [
    "We all left the garden early on that day PP it\nrained, and PP was wet.",
    "She keeps PP in the PP.",
    "It is a",
    "apple and a PP PP",
]
# What opens or closes something, in some format.
MARKS = [
    *"`*_[]()<>{}#|\\$\"'-=~%:\n \t🚀\f",
    *("\n\n", "\n\n", "\r\n", "\n```\n", "\n~~~\n", "\n    ", "\n- ", "\n> ", "\n# ", "\n1. "),
    *("$$", "{{", "}}", "{%", "%}", "{#", "#}", "<%", "%>", "\\[", "\\]", "](", "][", "---\n"),
    *("<!--", "-->", "<code>", "</code>", "<pre>", "</pre>", "<div", "<div>", '<a b="', "<var>"),
    *("<html lang=fr>", "<p lang=fr>", "</p>", "<option>", "<?", "?>", "\n- $ ls teh\n", ">>> "),
    *("[teh note]", "[a][teh note]", "\n\n[Teh  note]: /a\n", "[^teh]", "\n\n[^teh]: a\n"),
    *("\\begin{a}", "\\end{a}", "{% raw %}", "{% endraw %}", "\n!!! note\n", "\nexport const a\n"),
    *("likelier:off", "likelier:on", "likelier:ignore", "[a](#recieve)", '"""', "/*", "*/"),
]


def document(chance, name, blocks):
    chosen = chance.choices([*FORMATS[name], *SENTENCES], k=blocks)
    return re.sub("PP|CC", lambda _: chance.choice(WORDS), "\n\n".join(chosen)) + "\n"


def edited(chance, text):
    start = chance.randrange(len(text) + 1)
    end = start + chance.choice([0, 0, 0, 1, 3, 40])
    return text[:start] + chance.choice([*MARKS, *WORDS, *("", "e", " ") * 8]) + text[end:]


def reviewed(workspace, path, text):
    """The review that a file would get if the text were saved in it."""
    return workspace.review_document(Document(path, text, UTF_8))
