"""The prose of Typst: its markup, also in the content blocks of its code, and its comments."""

import re

from likelier.prose.brackets import end_of_nested
from likelier.prose.markup.comments import read_comment
from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.masks import OBJECT, SEAM, Prose, gap, merge_objects, unwrap

_RAW = (
    r"``(?!`)|(?P<ticks>`++)(?:[\s\S]*?(?P=ticks)|[\s\S]*+)"
    r'|\$(?:[^$\\"]|\\[\s\S]|"(?:[^"\\]|\\[\s\S])*+"?)*+\$?'
)
_COMMENT = r"(?P<comment>//.*)|(?P<long>/\*)"
_MARKUP = re.compile(
    rf"(?P<object>https?://[^\s\[\]]*+|\\u\{{\w*+\}}|\\\S|@\w(?:[\w-]|[.:]\w)*+|{_RAW})|{_COMMENT}"
    r"|(?P<space><[\w.:-]++>|~|\\|^[ \t]*+(?:=++|[-+/]) )|(?P<seam>\*|_(?<!\w_)|_(?!\w))"
    r"|(?P<statement>#(?:let|set|show|import|include|if|for|while|context|return)\b)"
    r"""|(?P<call>#(?:[^\W\d][\w-]*+|"(?:[^"\\]|\\.)*+"?|(?=[({\[])))|[\[\]]""",
    re.M,
)
_CODE = re.compile(rf'"(?:[^"\\]|\\[\s\S])*+"?|{_RAW}|{_COMMENT}|[(){{}}\[\];\n]')
_POSTFIX = re.compile(r"(?:\.[^\W\d][\w-]*+)++|[(\[{]")


def read_typst(text: str) -> Prose:
    """The mask of a Typst document."""
    return with_front_matter(text, _read_body)


def _read_body(text: str) -> Prose:
    joined = unwrap(text)
    pieces: list[str] = []
    # Markup is open after a "[". Code is open after any other bracket, and in a statement or call.
    modes = ["["]
    at = 0
    while at < len(text):
        mode = modes[-1]
        if mode == "call":
            if postfix := _POSTFIX.match(text, at):
                opens = postfix[0] in "([{"
                modes += postfix[0] * opens
                pieces.append(SEAM if postfix[0] == "[" else OBJECT * len(postfix[0]))
                at = postfix.end()
            else:
                modes.pop()
            continue
        token = (_MARKUP if mode == "[" else _CODE).search(text, at)
        start, end = token.span() if token else (len(text), len(text))
        pieces.append(joined[at:start] if mode == "[" else " " * (start - at))
        if token and token["long"]:
            end = end_of_nested(token, "*/") or len(text)
            pieces.append(" " * (end - start))
        elif token and token["comment"]:
            pieces.append("\n" + read_comment(" " + token[0][2:]).mask)
        elif token:
            pieces.append(_in_markup(token, modes) if mode == "[" else _in_code(token, modes))
        at = end
    return Prose(merge_objects("".join(pieces)))


def _in_markup(token: re.Match[str], modes: list[str]) -> str:
    kind, length = token.lastgroup, len(token[0])
    if kind in ("statement", "call"):
        modes.append(kind)
        before_content = token.string.startswith("[", token.end())
        return gap(length) if kind == "statement" else (SEAM if before_content else OBJECT) * length
    if kind:
        return {"object": OBJECT, "space": " ", "seam": SEAM}[kind] * length
    if token[0] == "[":
        modes.append("[")
    elif len(modes) > 1:
        modes.pop()
    return SEAM if modes[-1] in ("[", "call") else "\n"


def _in_code(token: re.Match[str], modes: list[str]) -> str:
    mark = token[0]
    if mark in ("(", "{", "["):
        modes.append(mark)
    elif modes[-1] == "statement" and mark in ("\n", ";", "]"):
        modes.pop()
        if mark == "]" and len(modes) > 1:
            modes.pop()
        return "\n"
    elif mark in (")", "}") and modes[-1] != "statement":
        modes.pop()
        return (
            OBJECT if modes[-1] == "call" and not token.string.startswith("[", token.end()) else " "
        )
    return " " * len(mark)
