"""Masks markup and code that hold spaces, and cuts a stream where its meaning cannot change.

A mask has the length of its text, so positions carry over. What has no spaces needs no mask: the
tokeniser leaves it alone.
"""

import re
from collections.abc import Iterable, Iterator

FILLER = "\ufffc"  # stands in a sentence as an unknown word
LONGEST_SPAN = 2000  # bounds the work that an opening mark with no closing one can cause
PIECE = 1 << 16  # characters decoded together; only a longer line is ever cut
MARGIN = 4 * LONGEST_SPAN

_RULES = {
    # These open a block, which runs until its closer.
    "fence": r"^[ \t>]{0,40}(?P<marks>`{3,40}(?=[^`\n]*$)|~{3,40}(?=[ \t]*[\w{].*$|\r?$))",
    "element": r"<(?P<name>(?i:script|style|pre|code|kbd|samp|tt))(?=[\s>])",
    "broken_word": r"(?<=[^\W\d])-\r?\n",
    # These end on their line.
    "code": rf"(?<!`)(?P<ticks>`{{1,4}})(?!`)[^\n]{{1,{LONGEST_SPAN}}}?(?<!`)(?P=ticks)(?!`)",
    "tags": rf"""</?[A-Za-z!?](?:[^<>"\n]|"[^"<\n]{{0,{LONGEST_SPAN}}}+"){{0,{LONGEST_SPAN}}}+>""",
    "attribute": rf"""(?<=\w=)(?:"[^"\n]{{0,{LONGEST_SPAN}}}+"|'[^'\n]{{0,{LONGEST_SPAN}}}+')""",
    "target": rf"(?<=\])\([^()\n]{{0,{LONGEST_SPAN}}}+\)",
    "template": rf"\{{[{{%][^{{}}\n]{{0,{LONGEST_SPAN}}}+\}}",
}
_SPAN = re.compile(
    r"(?=[-`~<({\"' \t>])(?:" + "|".join(f"(?P<{k}>{rule})" for k, rule in _RULES.items()) + ")",
    re.MULTILINE,
)
_SIGN = re.compile(r"[`<{=~]|\]\(|-\r?\n")
_NEXT_WORD = re.compile(r"\S(?!\S)|\n")
_SPACE = re.compile(r"(?=\s)")

Closer = re.Pattern[str] | None


def mask(text: str, closer: Closer = None) -> tuple[str, Closer]:
    """The text with its protected spans filled in, and what will close a block left open.

    `closer` is what the text before this one left open.
    """
    if not closer and not _SIGN.search(text):
        return text, None
    parts, at = [], 0
    while True:
        if closer:
            close = closer.search(text, at)
            end = close.end() if close else len(text)
            parts.append(_fill(text[at:end], FILLER))
            at = end
            if not close:
                break
        span = _SPAN.search(text, at)
        if not span:
            closer = None
            break
        parts += text[at : span.start()], _fill(span[0], _filler(span))
        at, closer = span.end(), _closer(span)
        if at == len(text):
            break
    return "".join(parts) + text[at:], closer


def mask_each(texts: Iterable[str]) -> tuple[str, ...]:
    """The masks of separate texts, none longer than a piece."""
    sign = _SIGN.search
    return tuple([mask(text)[0] if sign(text) else text for text in texts])


def _fill(text: str, filler: str) -> str:
    return "\n".join(filler * len(line) for line in text.split("\n"))


def _filler(span: re.Match[str]) -> str:
    """Words may touch a tag or a link's target, unless it sits inside one word."""
    start, end = span.span()
    inside = span.string[start - 1 : start].isalpha() and span.string[end : end + 1].isalpha()
    return " " if span.lastgroup in ("tags", "target") and not inside else FILLER


def _closer(span: re.Match[str]) -> Closer:
    if span.lastgroup == "fence":
        return re.compile(rf"^[ \t>]*+{span['marks']}[`~]*+[ \t\r]*+$", re.MULTILINE)
    if span.lastgroup == "element":
        return re.compile(rf"</{span['name']}>", re.IGNORECASE)
    return _NEXT_WORD if span.lastgroup == "broken_word" else None


def pieces(chunks: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A text in bounded pieces, each with its mask. Where the chunks were cut makes no difference.

    A line is given as soon as it is complete.
    """
    buffer, closer = "", None
    for chunk in chunks:
        buffer += chunk
        at = 0
        while "\n" in chunk or len(buffer) - at >= PIECE + MARGIN:
            end = buffer.rfind("\n", at, at + PIECE) + 1
            inside_word = False
            if not end:
                if len(buffer) - at < PIECE + MARGIN:
                    break
                ahead = mask(buffer[at : at + PIECE + MARGIN], closer)[0]
                cut = _last_gap(ahead)
                end, inside_word = at + (cut or PIECE), not cut
            piece = buffer[at:end]
            masked, closer = mask(piece, closer)
            yield piece, masked
            if inside_word:
                closer = closer or _SPACE
            at = end
        buffer = buffer[at:]
    if buffer:
        yield buffer, mask(buffer, closer)[0]


def _last_gap(masked: str) -> int:
    """The last place where a long line can be cut outside any span or word, or 0."""
    for gap in (". ", "\r", " ", "\t"):
        at = masked.rfind(gap, PIECE // 2, PIECE)
        # A masked tag is spaces too. Its first is a safe place; the rest are inside it.
        if at > 0:
            return at + 1 if gap == ". " else len(masked[:at].rstrip(" "))
    return 0
