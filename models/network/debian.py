"""The prose of Debian's permissively licensed packages: their manuals, comments and docstrings.

    python models/network/debian.py PIN...

prints those pins whose terms fit and that hold enough prose, as lines for packages.txt. A pin is
NAME=VERSION, or src:NAME=VERSION for the archive of a project that is permissive as a whole.
"""

import gzip
import lzma
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.request import urlopen, urlretrieve

from likelier.prose import choose_reader

CACHE = Path(__file__).resolve().parents[2] / "build" / "network" / "debian"
PINS = Path(__file__).with_name("packages.txt")
SOURCE = "src:"
PERMISSIVE = re.compile(
    r"mit|expat|x11|bsd|isc|apache|zlib|boost|bsl|psf|python|postgresql|public.?domain|unlicense"
    r"|cc0|zpl|zope|ncsa|cc.by(?:.sa)?.[34]",
    re.IGNORECASE,
)
COPYLEFT = re.compile(rb"GPL|(?:General|Mozilla|Eclipse) Public|MPL-|CDDL|Free Documentation")
ENDINGS = (
    *(".md", ".rst", ".rst.txt", ".html", ".adoc", ".pod", ".py", ".go", ".rs", ".rb", ".php"),
    *(".ts", ".js", ".c", ".cc", ".cpp", ".h", ".hpp", ".java", ".cs", ".scala", ".swift", ".erl"),
)
# Copies of other projects, test data, listings of source code, and indexes.
SKIPPED = re.compile(
    r"vendor|third.?party|3rd.?party|node_modules|/(?:deps|external|tests?|testdata)/|test\.c"
    r"|_modules/|_static/|/src/.*html|source\.html|index-|\.min\."
)
LARGEST_FILE = 1_500_000
MOST_BYTES = {False: 25_000_000, True: 450_000_000}  # of a package, and of an archive
FEWEST_WORDS = 1000
DOWNLOADS = 12  # at once
_PHRASE = re.compile(r"(?: [a-z']+,?){4}")
_ENGLISH = re.compile(r" (?:the|to|of|and|is|for|a|an|be|if|that|with|are|this|not) ")

Files = Iterable[tuple[str, bytes]]


def files_of(archive: IO[bytes]) -> Files:
    with tarfile.open(fileobj=archive, mode="r|*") as members:
        for member in members:
            name = member.name.removesuffix(".gz")
            wanted = name.endswith((*ENDINGS, "/copyright")) and not SKIPPED.search(name)
            if wanted and member.isfile() and member.size < LARGEST_FILE:
                data = members.extractfile(member).read()
                yield name, data if name == member.name else gzip.decompress(data)


def is_permissive(notice: str) -> bool:
    """Whether a machine-readable copyright file gives all but Debian's own files such terms."""
    stanzas = re.findall(r"^Files: *(\S*)(?:.+\n|\n(?=.))*?License: *(.*)", notice, re.M)
    terms = [licence for files, licence in stanzas if not files.startswith("debian")]
    return bool(terms) and all(
        any(PERMISSIVE.match(choice.strip()) for choice in re.split(r" or |\|", part))
        for licence in terms
        for part in licence.split(" and ")
    )


def documents(files: Files, most_bytes: int) -> Iterator[str]:
    """The prose of each file, a paragraph a line."""
    for name, data in files:
        if name.endswith("/copyright") or COPYLEFT.search(data, 0, 3000):
            continue
        if (most_bytes := most_bytes - len(data)) < 0:
            return
        text = data.decode("utf-8", "replace").replace("\r\n", "\n")
        reader = choose_reader(PurePosixPath(name).name, text, guess=False)
        if reader and len(text) < 500 * (text.count("\n") + 50):
            lines = filter(_ENGLISH.search, reader.read(text).mask.split("\n"))
            yield "\n".join(filter(_PHRASE.search, (" ".join(line.split()) for line in lines)))


def package_files(archive: str) -> Files:
    """A package's files, if its terms fit."""
    files, command = {}, ["dpkg-deb", "--fsys-tarfile", archive]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as dpkg:
        for name, data in files_of(dpkg.stdout):
            if name.endswith("/copyright") and not is_permissive(data.decode(errors="replace")):
                return []
            files[name] = data
    if any(name.endswith(".rst.txt") for name in files):  # Sphinx ships each page twice
        files = {name: data for name, data in files.items() if not name.endswith(".html")}
    return files.items() if any(name.endswith("/copyright") for name in files) else []


def fetch(pin: str, uri: str) -> None:
    is_source = pin.startswith(SOURCE)
    with tempfile.NamedTemporaryFile() as archive:
        urlretrieve(uri, archive.name)
        files = files_of(archive) if is_source else package_files(archive.name)
        found = dict.fromkeys(filter(None, documents(files, MOST_BYTES[is_source])))
    (CACHE / pin).write_text("\n\n".join(found), "utf-8")


def addresses(pins: Sequence[str]) -> dict[str, str]:
    """Where the machine's mirror of Debian 12 has them."""
    found = {}
    if packages := {pin.partition("=")[0]: pin for pin in pins if not pin.startswith(SOURCE)}:
        listed = _apt("download", "--print-uris", *packages.values())
        found |= {packages[name]: uri for uri, name in re.findall(r"'(\S+)' ([^_]+)_", listed)}
    if len(packages) < len(pins):
        mirror = _apt("indextargets", "--format", "$(REPO_URI)", "Codename: bookworm").split()[0]
        with lzma.open(urlopen(f"{mirror}dists/bookworm/main/source/Sources.xz"), "rt") as index:
            for stanza in index.read().split("\n\n"):
                if archive := re.search(r"(?<= )\S+\.orig\.tar\.\w+$", stanza, re.M):
                    fields = dict(re.findall(r"^(\w+): (.*)", stanza, re.M))
                    pin = f"{SOURCE}{fields['Package']}={fields['Version']}"
                    found[pin] = f"{mirror}{fields['Directory']}/{archive[0]}"
    if lacking := set(pins) - found.keys():
        sys.exit(f"Debian no longer has {', '.join(sorted(lacking))}. Update {PINS.name}.")
    return found


def _apt(*arguments: str) -> str:
    return subprocess.check_output(["apt-get", *arguments], text=True)


def texts(pins: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each pin with its text, in which an empty line ends a file. Nothing is installed."""
    CACHE.mkdir(parents=True, exist_ok=True)
    missing = [pin for pin in pins if not (CACHE / pin).exists()]
    with ProcessPoolExecutor(DOWNLOADS) as pool:  # apt would fetch them one at a time
        list(pool.map(fetch, missing, map(addresses(missing).get, missing)))
    yield from ((pin, (CACHE / pin).read_text("utf-8")) for pin in pins)


def pinned() -> list[str]:
    return [line for line in PINS.read_text("utf-8").splitlines() if not line.startswith("#")]


if __name__ == "__main__":
    for pin, text in texts(sys.argv[1:]):
        if text.count(" ") >= FEWEST_WORDS:
            print(pin)
