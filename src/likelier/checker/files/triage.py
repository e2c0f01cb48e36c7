"""Whether a file is worth reading, and with which reader."""

import re
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.ownership import not_ours
from likelier.errors import LikelierError
from likelier.io.decoding import BOM
from likelier.io.files import STDIN
from likelier.io.walk import BOILERPLATE, Entry, is_catalogue, is_table
from likelier.prose import PLAIN_TEXT, ProseReader, choose_reader, is_office
from likelier.prose.masks import Prose

BINARY, TABLE, UNKNOWN = "binary file", "table", "file of unknown type"
UNREADABLE = "damaged or encrypted document"

HEAD_BYTES = 2**16  # show what a file is, without reading gigabytes of it
# No person writes source code beyond these.
LARGEST_SOURCE = 2**21
MINIFIED_LINE = 500  # the mean length of a line

_GENERATED = (
    r"^\W+.*(?:@generated|DO NOT EDIT|(?i:(?:auto-?|automatically )generated (?:by|from|file|code)"
    r"|this (?:file|code) (?:is|was|has been) (?:auto-?|automatically )?generated))"
    r"|^\W+(?:Code g|G)enerated (?:by|from|with) |<meta name=\"generator\""
)

# A table, a file of messages and a file of unknown type have no prose, so all is read as code is.
DATA = ProseReader("data", lambda text: Prose(" " * len(text)))


def open_file(
    entry: Entry, encoding: str | None, *, data: bool
) -> tuple[Document | None, ProseReader | str]:
    """A file's text and `triage`. One that was only found is read no further than need be."""
    path = entry.path
    reason = _skipped_by_name(path, entry.named)
    if reason and not (data and path.stat().st_size <= LARGEST_SOURCE):
        return None, reason
    if is_office(path.name):
        return _open_office(entry)
    document = (
        Document.read(path, encoding) if entry.named else Document.read(path, size=HEAD_BYTES)
    )
    if not document:
        return None, TABLE if is_table(path) else BINARY
    reader = triage(document, named=entry.named, data=data)
    if entry.named or isinstance(reader, str):
        return document, reader
    if reason := not_ours(entry, reader, document.text):
        return document, reason
    if encoding or _is_larger(document, HEAD_BYTES):
        document = Document.read(path, encoding)
    return document, reader if document else BINARY


def triage(document: Document, *, named: bool, data: bool = False) -> ProseReader | str:
    """The reader for a document, of which the start is enough, or else why it is skipped.

    With `data`, tables, files of messages and other text of unknown type have a reader too.
    """
    path = document.path
    reader = _skipped_by_name(path, named) or _prose_reader(document, named)
    if not (data and reader in (TABLE, BOILERPLATE, UNKNOWN)):
        return reader
    head = document.text[:HEAD_BYTES]
    size = len(document.text) if named else path.stat().st_size
    is_written = named or not (_is_minified(head) or _says_generated(head))
    return DATA if size <= LARGEST_SOURCE and is_written else reader


def _open_office(entry: Entry) -> tuple[Document | None, ProseReader | str]:
    """One that was only found does not make the run fail."""
    from likelier.checker.office import OfficeDocument
    from likelier.prose.office import NoTextError

    if entry.path.name.startswith(("~$", "._")):  # Word's locks, and macOS's metadata
        return None, BINARY
    if not entry.named and (reason := not_ours(entry, PLAIN_TEXT, "")):
        return None, reason
    try:
        document = OfficeDocument.open(entry.path)
    except LikelierError as error:
        if entry.named:
            raise
        if isinstance(error.__cause__, ImportError):
            return None, "PDF without the pdf extra"
        return None, "PDF with no text" if isinstance(error, NoTextError) else UNREADABLE
    return document, document.reader


def _skipped_by_name(path: Path, named: bool) -> str | None:
    return TABLE if is_table(path) else BOILERPLATE if is_catalogue(path) and not named else None


def _prose_reader(document: Document, named: bool) -> ProseReader | str:
    if document.path == STDIN:
        return PLAIN_TEXT
    text = document.text[:HEAD_BYTES].removeprefix(BOM)
    reader = choose_reader(document.path.name, text, guess=named)
    if reader in (None, PLAIN_TEXT) and _is_tabbed(text):
        return TABLE
    if reader is None:
        return UNKNOWN
    if reader.kind == "source" and _is_minified(text):
        return "minified file"
    if reader.markup == "notebook" and not _is_notebook(document, whole=named):
        return "malformed notebook"
    if not named:
        huge = reader.kind == "source" and _is_larger(document, LARGEST_SOURCE)
        if huge or _says_generated(text):
            return "generated file"
    return reader


def _is_larger(head: Document, size: int) -> bool:
    """Whether a file has more bytes. Most heads show that they are the whole file."""
    return len(head.text) >= HEAD_BYTES // 4 and head.path.stat().st_size > size


def _is_minified(text: str) -> bool:
    return len(text) > MINIFIED_LINE * (text.count("\n") + 5)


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
