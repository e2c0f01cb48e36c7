"""What a reader took for the prose of a comment, but may be meant for a tool."""

import re
from collections.abc import Iterator, Sequence

from likelier.prose.brackets import end_of_braces
from likelier.prose.masks import OBJECT, Change
from likelier.prose.safety.markup import BRACES, blocks, is_among_names
from likelier.prose.safety.regions import Content, Region, line_around, matching, unsafe

# The tags of Javadoc, JSDoc, Doxygen, roxygen, YARD and PowerShell that text follows.
_PROSE_TAGS = (
    r"(?i)t?param|arg|argument|prop|property|returns?|retval|result|throws?|raises?|exception"
    r"|yields?|brief|short|details|desc|description|summary|synopsis|title|abstract|discussion"
    r"|file(?:overview)?|overview|classdesc|doc|(?:api|impl)(?:note|spec)|notes?|remarks?|todo|bug"
    r"|warning|attention|deprecated|pre|post|invariant|par|li|item"
)
_EXAMPLE_TAGS = r"(?i)examples?(?:if)?|usage|snippet|sample|eval\w*|raw\w*"
_TAG = re.compile(r"^[ \t]*+(?:@!?|\\|\.(?=[A-Z]{4,}+\b))([A-Za-z][\w-]*+)", re.M)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_INLINE_TAG = r"[@\\](?<![^\s(].)([A-Za-z]\w*+)(?:\[\w*+\])?[ \t]++\S++"
_CODE = (
    r"^[ \t]*+[A-Za-zλ][\w():.@*=-]{0,30}+>(?: .*)?$(?:\n[ \t]*+\S.*)*+"  # a prompt and its output
    r"|^[ \t]*+(?:CHECK|RUN|EXPECT|expected-)[\w-]*+[: ].*"  # what a test compares
    r"|<(code|example|programlisting)\b[^<>]*+>[\s\S]{0,2000}?</\1>"
)
_CODE_BRACES = re.compile(r"\{(?:\{\{|\[|v\s|@(?!return|summary))|\\[a-z]++\{")
_LABEL = r"(?!TODO|FIXME|NOTE|XXX|HACK|WARN|BUG|NB|SAFETY|IMPORTANT|CAUTION)[A-Z][A-Z-]++"
_UNKNOWN = (
    rf"^[ \t]*+(?:>++ |[$%|] |\+\w|[a-z]++:[a-z]|{_LABEL}:).*"
    r"|^[ \t]*+[^\W_]++[-_.]\w\S*+ \S++[ \t]*+$"  # a setting and its value
    r'|^[ \t]*+(?:[^\s"]++ )?".*"[ \t]*+$'  # a message, after at most one word
    rf"|{BRACES}|^[ \t]*+@$[\s\S]{{0,2000}}?^[ \t]*+@$"  # the last is Haddock's
)
# A sign right after the marker addresses a tool, and a raw string on one line may be a pattern.
_DIRECTIVE = rf"""(?:#[|$%+?\d]|#{_LABEL}\b|//[~#$+?|]|--[+:]|# %%).*|\b[rR](["'])\1*+.+\1$"""
# Many conventions set code off with a blank line and any indent. A list or a section is no such.
_INDENTED = (
    r"^(?P<indent>[ \t]*+)(?![-*+@\\:\d.]|\w++:$)\S.*\n[ \t]*+\n"
    r"(?P<code>(?:(?P=indent)[ \t]{2,}+(?![-*+\d])\S.*\n?)++)"
)


def unsafe_in_comment(source: str, body: str, mask: str, changes: Sequence[Change]) -> set[Change]:
    """The changes that may not be in the prose of a comment, given from the start of its line.

    Its `body` has no markers, and no code before it.
    """
    regions = [
        *blocks(body),
        *_tags(body),
        *_braces(body),
        *matching(_CODE, body, Content.CODE),
        *matching(_UNKNOWN, body),
        *matching(_DIRECTIVE, source),
        *(Region(*it.span("code"), Content.UNKNOWN) for it in re.finditer(_INDENTED, body, re.M)),
    ]
    names = (change for change in changes if _is_name(source, body, mask, change))
    return {*unsafe(changes, regions, mask), *names}


def _tags(body: str) -> Iterator[Region]:
    """A tag's text runs to a blank line, and an example runs to the next tag."""
    tags = list(_TAG.finditer(body))
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(body)], strict=False):
        blank = _BLANK_LINE.search(body, tag.end(), end)
        if re.fullmatch(_EXAMPLE_TAGS, tag[1]):
            yield Region(tag.start(), end, Content.CODE)
        elif not re.fullmatch(_PROSE_TAGS, tag[1]):
            is_annotation = tag[1][0].isupper() and not tag[1].isupper()  # a program reads it
            content = Content.CODE if is_annotation else Content.UNKNOWN
            yield Region(tag.start(), blank.start() if blank else end, content)
    for tag in re.finditer(_INLINE_TAG, body):  # the next word is what it names
        if not re.fullmatch(_PROSE_TAGS, tag[1]):
            yield Region(*tag.span(), Content.CODE)


def _braces(body: str) -> Iterator[Region]:
    end = 0
    while found := _CODE_BRACES.search(body, end):
        end = end_of_braces(body, body.index("{", found.start()))
        yield Region(found.start(), end, Content.CODE)


def _is_name(source: str, body: str, mask: str, change: Change) -> bool:
    """A word that is all of a tag's text is a type, and one that is all of a string, a pattern."""
    shown = "".join(line_around(mask, change)).replace(OBJECT, " ")
    if len(shown.split()) > 1 + shown.count(","):
        return False
    is_string = source.strip("\"' \t") == source[change.start : change.end]
    is_listed = "\n" in source and is_among_names(body, change)
    return is_string or is_listed or bool(_TAG.match(line_around(body, change)[0]))
