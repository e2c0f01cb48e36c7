"""Whether a file is worth reading, and with which reader."""

import re

from likelier.checker.document import Document
from likelier.io.decoding import BOM
from likelier.io.files import STDIN
from likelier.prose import PLAIN_TEXT, ProseReader, choose_reader

BINARY, TABLE, UNKNOWN = "binary file", "table", "file of unknown type"

HEAD_BYTES = 2**16  # show what a file is, without reading gigabytes of it
# No person writes source code beyond these.
LARGEST_SOURCE = 2**21
MINIFIED_LINE = 500  # the mean length of a line

_GENERATED = (
    r"^\W+.*(?:@generated|DO NOT EDIT|(?i:(?:auto-?|automatically )generated (?:by|from|file|code)"
    r"|this (?:file|code) (?:is|was|has been) (?:auto-?|automatically )?generated))"
    r"|^\W+(?:Code g|G)enerated (?:by|from|with) |<meta name=\"generator\""
)


def triage(document: Document, *, named: bool) -> ProseReader | str:
    """The reader for a document, of which the start is enough, or else why it is skipped."""
    if document.path == STDIN:
        return PLAIN_TEXT
    text = document.text[:HEAD_BYTES].removeprefix(BOM)
    reader = choose_reader(document.path.name, text, guess=named)
    if reader in (None, PLAIN_TEXT) and _is_tabbed(text):
        return TABLE
    if reader is None:
        return UNKNOWN
    if reader.kind == "source" and len(text) > MINIFIED_LINE * (text.count("\n") + 5):
        return "minified file"
    if document.path.suffix.lower() == ".ipynb" and not _is_notebook(document, whole=named):
        return "malformed notebook"
    if not named:
        huge = reader.kind == "source" and document.path.stat().st_size > LARGEST_SOURCE
        if huge or _says_generated(text):
            return "generated file"
    return reader


def _says_generated(text: str) -> bool:
    head = "\n".join(text[:1000].split("\n")[:10])
    hinted = "generat" in head.lower() or "DO NOT EDIT" in head  # the pattern is far slower
    return hinted and bool(re.search(_GENERATED, head, re.M))


def _is_notebook(document: Document, *, whole: bool) -> bool:
    from likelier.prose.source.notebook import outline_of

    full = document if whole else Document.read(document.path)
    return bool(full and outline_of(full.text.removeprefix(BOM)))


def _is_tabbed(text: str) -> bool:
    """Spreadsheets save tables as .txt too."""
    rows = text.splitlines()[:20]
    widths = {row.count("\t") for row in rows}
    return len(rows) > 1 and len(widths) == 1 and "\t" in rows[0].strip()
