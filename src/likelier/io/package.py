"""Office documents as packages: zip files of XML parts, as in xlsx, docx and odt.

Part names and relationships follow the Open Packaging Conventions (ECMA-376, part 2).
"""

import errno
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from posixpath import basename, dirname, join, normpath
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from likelier.errors import LikelierError
from likelier.io import xml_parts

LARGEST_XML = 2**28  # bytes in all XML parts, which may be held in memory
LARGEST_UNPACKED = 2**32  # bytes in all parts, which are copied
SPOOL_BYTES = 2**25  # a larger copy waits on disk while it is read back
SIGNATURES = "_xmlsignatures/", "meta-inf/documentsignatures.xml"
# zipfile raises RuntimeError for a password or an unknown compression.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError),
    *(ExpatError, ParseError, LookupError, ValueError),
)


class Relationship(NamedTuple):
    """A link from one part to another."""

    id: str
    kind: str  # the last segment of its type, which the strict and transitional forms share
    target: str


class Package:
    """The parts of a document, which messages call `noun`. Use it inside `reading(noun)`."""

    def __init__(self, source: IO[bytes], noun: str) -> None:
        self.noun, self._zip = noun, ZipFile(source)
        entries = self._zip.infolist()
        self._entries = {_key(entry.filename): entry for entry in entries}
        if len(self._entries) < len(entries):
            raise LikelierError(f"The {noun} has two parts of one name. Save it again.")
        if sum(entry.file_size for entry in entries) > LARGEST_UNPACKED:
            raise LikelierError(f"The {noun} unpacks to over {LARGEST_UNPACKED >> 30} GB.")
        self._xml = {key for key in self._entries if key.endswith((".xml", ".rels"))}
        self._require_small()

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._entries

    def read(self, part: str) -> bytes:
        """The bytes of an XML part."""
        if part not in self:
            raise LikelierError(f"The {self.noun} cannot be read: it lacks {part}.")
        if (key := _key(part)) not in self._xml:  # a part may have any name
            self._xml.add(key)
            self._require_small()
        return self._zip.read(self._entries[key])

    def relationships(self, part: str = "") -> list[Relationship]:
        """The links of a part, or of the package itself, to other parts."""
        folder = dirname(part)
        if (listing := join(folder, "_rels", f"{basename(part)}.rels")) not in self:
            return []
        return [
            Relationship(
                link.attrib["Id"],
                basename(link.attrib["Type"]),
                normpath(join("/", folder, link.attrib["Target"].replace("\\", "/"))).lstrip("/"),
            )
            for link in xml_parts.tree(self.read(listing))
            if link.get("TargetMode") != "External"
        ]

    def related(self, part: str, *kinds: str) -> list[str]:
        """The parts of some kinds that a part links to."""
        return [link.target for link in self.relationships(part) if link.kind in kinds]

    def main_part(self) -> str | None:
        """The workbook or the document's body. An OpenDocument file names none."""
        return next(iter(self.related("", "officeDocument")), None)

    def require_unsigned(self) -> None:
        if any(key.startswith(SIGNATURES) for key in self._entries):
            raise LikelierError(
                f"The {self.noun} is signed, and a change would break its signature."
            )

    def rewrite(
        self, sink: IO[bytes], parts: Mapping[str, bytes], verify: Callable[["Package"], bool]
    ) -> None:
        """Write a copy with some parts replaced. All keep their order, names and compression.

        The copy is read back first. Nothing is written unless it is sound, and `verify` finds
        the intended content in it.
        """
        self.require_unsigned()
        replaced = {_key(part): xml for part, xml in parts.items()}
        with SpooledTemporaryFile(SPOOL_BYTES) as draft:
            with ZipFile(draft, "w") as new:
                new.comment = self._zip.comment
                for key, entry in self._entries.items():
                    with self._zip.open(entry) as before, new.open(copy(entry), "w") as after:
                        if key in replaced:
                            after.write(replaced[key])
                        else:
                            shutil.copyfileobj(before, after)
            try:
                written = Package(draft, self.noun)
                for part in parts:
                    xml_parts.parser(xml := written.read(part)).Parse(xml, True)
                sound = written._zip.testzip() is None and verify(written)
            except _DAMAGE:
                sound = False
            if not sound:
                raise LikelierError(
                    f"The new {self.noun} did not read back as intended, so it was not written."
                )
            draft.seek(0)
            shutil.copyfileobj(draft, sink)

    def _require_small(self) -> None:
        if sum(self._entries[key].file_size for key in self._xml) > LARGEST_XML:
            raise LikelierError(f"The {self.noun} has over {LARGEST_XML >> 20} MB of XML.")


@contextmanager
def reading(noun: str) -> Iterator[None]:
    """Turn what a damaged package raises into a message."""
    try:
        yield
    except LikelierError:
        raise
    except _DAMAGE as error:
        raise LikelierError(f"The {noun} cannot be read: {error}") from error
    except OSError as error:
        if error.errno not in (None, errno.EINVAL):  # bzip2's, or a seek to before the start
            raise
        raise LikelierError(f"The {noun} cannot be read: it is damaged.") from error


def _key(part: str) -> str:
    """Part names are URIs, and are compared without regard to case."""
    return unquote(part).replace("\\", "/").lstrip("/").lower()
