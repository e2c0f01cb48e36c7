"""The prose of OpenAPI, in YAML or JSON: each `description` and `summary`, which are Markdown."""

import re
from collections.abc import Iterator

import yaml

from likelier.prose.markup.markdown import read_blocks
from likelier.prose.masks import OBJECT, SEAM, Guard, Prose, merge_objects, quoted
from likelier.prose.source.embedded import with_comments

PROSE = ("description", "summary")
VERSIONS = ("openapi", "swagger", "asyncapi")  # one of these is a key of the document's root
# What lies under these is a client's data, or a tool's.
DATA = {"const", "default", "enum", "example", "mapping", "scopes", "value", "dataValue"}
# The keys of these are names, which may be any word.
NAMED = {
    *("callbacks", "content", "$defs", "definitions", "headers", "links", "parameters"),
    *("patternProperties", "properties", "requestBodies", "responses", "schemas", "variables"),
    *("securityDefinitions", "securitySchemes", "webhooks"),
}
DEEPEST = 200  # the parser's time grows with the square of the depth
_PLAIN = re.compile(r"[A-Za-z][A-Za-z\d ,.'()/-]*+")  # no Markdown
_UNUSUAL = re.compile(r"[^\n -~\t]|\\[\\u]")
_FOLD = r"(?P<fold>[ \t]*+\n[ \t]*+)"
# What a scalar of each style spells otherwise than it means.
_SPELLED = {
    '"': re.compile(rf"{_FOLD}|\\(?:(?P<join>\n[ \t]*+)|u\w{{4}}|x\w\w|.)"),
    "'": re.compile(rf"{_FOLD}|''"),
    "": re.compile(_FOLD),
}
_ESCAPES = {"\\n": "\n", "\\r": " ", "\\t": " ", "\\ ": " ", '\\"': '"', "\\\\": "\\"}
_ESCAPES |= {"\\u003c": "<", "\\u003e": ">", "\\u0060": "`", "\\/": "/"}


def read_openapi(text: str) -> Prose:
    """The mask of a specification, with its comments."""
    is_json = text.lstrip().startswith("{")
    # One byte for each character makes the offsets sure. JSON allows a little that YAML does not.
    plain = _UNUSUAL.sub(lambda found: "x" * len(found[0]), text)
    try:
        scalars = _scalars(plain.replace("\t", " ") if is_json else plain)
        parts = [part for scalar in scalars for part in _prose(text, *scalar)]
    except yaml.YAMLError:
        parts = [*_guessed(text, f"the file is not valid {'JSON' if is_json else 'YAML'}")]
    return with_comments(text, "json" if is_json else "yaml", parts)


def _guessed(text: str, reason: str) -> Iterator[tuple[int, Prose]]:
    """Where the parser fails, values of one line are still reported."""
    for value in re.finditer(r"""\b(?:description|summary)"?:\s++["']?([^\n"\\{}#]++)""", text):
        never = Guard(0, len(value[1]), reason, growth=range(0))
        yield value.start(1), Prose(value[1], (never,))


def _scalars(text: str) -> list[tuple[int, int]]:
    """The spans of the values that are prose."""
    spans, is_api = [], False
    # For each open collection: what it holds, and in a mapping, the key whose value comes next.
    holds, keys = ["fields"], list[str | None]([""])
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.CollectionEndEvent):
            del holds[-1], keys[-1]
        elif isinstance(event, yaml.NodeEvent):
            if (key := keys[-1]) is None:
                keys[-1] = getattr(event, "value", "") or " "
                is_api |= len(keys) == 2 and keys[-1] in VERSIONS
            elif key:  # in a sequence, it stays empty
                keys[-1] = None
            if isinstance(event, yaml.CollectionStartEvent):
                is_mapping = isinstance(event, yaml.MappingStartEvent)
                holds.append(_content(holds[-1], key, is_mapping))
                keys.append(None if is_mapping else "")
                if len(holds) > DEEPEST:
                    return []
            elif key in PROSE and holds[-1] == "fields" and isinstance(event, yaml.ScalarEvent):
                spans.append((event.start_mark.index, event.end_mark.index))
    return spans * is_api


def _content(outer: str, key: str | None, is_mapping: bool) -> str:
    """Whether a collection holds "fields" of the specification, "names", "examples" or "data"."""
    if key is None or outer == "data":
        return "data"
    if outer != "fields":  # Swagger names an example by its media type, and gives the data alone
        return "data" if outer == "examples" and "/" in key else "fields"
    if key == "examples":
        return key if is_mapping else "data"
    if key in DATA or key.startswith("x-"):
        return "data"
    return "names" if key in NAMED and is_mapping else "fields"


def _prose(text: str, start: int, end: int) -> Iterator[tuple[int, Prose]]:
    if anchor := re.compile(r"&\S++\s++").match(text, start, end):
        start = anchor.end()
    if start == end or text[start] in "!&":
        return
    if (style := text[start]) in "|>":
        start = text.find("\n", start, end) + 1 or end
        end = start + len(text[start:end].rstrip())
        indent = re.compile(r"(?: *+\n)*+( *+)").match(text, start, end)
        spelled = re.compile(rf"(?m)^ {{1,{max(len(indent[1]) if indent else 1, 1)}}}")
    else:
        style *= style in _SPELLED
        start, end, spelled = start + len(style), end - len(style), _SPELLED[style]
    mask = _mask(text[start:end], spelled)
    yield start, Prose(mask, (quoted(0, len(mask)),) * (style == "'"))


def _mask(source: str, spelled: re.Pattern[str]) -> str:
    """Read the Markdown that a scalar means, and put its mask back where it is spelled."""
    if _PLAIN.fullmatch(source) and "''" not in source:
        return source
    marks = list(spelled.finditer(source))
    meanings = iter([*map(_meaning, marks)])
    value = spelled.sub(lambda mark: next(meanings), source)
    mask = read_blocks(value).mask
    pieces, done, at = list[str](), 0, 0
    for mark in marks:
        kept, width = mark.start() - done, len(_meaning(mark))
        shown = mask[at + kept : at + kept + width]
        filler = " " if not shown.strip(' \n"') else OBJECT
        pieces += mask[at : at + kept], (shown if filler == " " else "").ljust(len(mark[0]), filler)
        done, at = mark.end(), at + kept + width
    return merge_objects("".join([*pieces, mask[at:]]))


def _meaning(mark: re.Match[str]) -> str:
    if mark.lastgroup:
        return " " if mark.lastgroup == "fold" else SEAM
    return "" if mark[0][0] == " " else _ESCAPES.get(mark[0].lower(), OBJECT)
