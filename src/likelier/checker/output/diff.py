"""A unified diff of edits. They never add or remove a line, so no search for matches is needed."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

from likelier.errors import LikelierError
from likelier.io.projects import project_root

CONTEXT = 3
GIT_SAMPLE = 8000  # bytes in which a NUL makes a file binary to Git


def patch_root(paths: Sequence[Path]) -> Path:
    """Where a patch of `paths` applies. Git takes no absolute path, no `..` and no link."""
    here, files = Path.cwd().resolve(), [path.resolve() for path in paths]
    if all(file.is_relative_to(here) for file in files):
        return here
    if len({file.drive.lower() for file in files}) > 1:
        raise LikelierError("One patch cannot span drives. Give the files of one drive at a time.")
    shared = Path(os.path.commonpath(files))
    above = (folder for folder in (here, *here.parents) if shared.is_relative_to(folder))
    return project_root(shared, [".git"]) or next(above, Path(shared.anchor))


def is_patchable(file: IO[bytes]) -> bool:
    """Whether Git takes a file for text, as it does not UTF-16 or Parquet."""
    head = file.read(GIT_SAMPLE)
    file.seek(0)
    return b"\0" not in head


def unified_diff(path: Path, root: Path, old: IO[bytes], new: IO[bytes]) -> Iterator[bytes]:
    """The lines of a patch that `git apply` and `patch -p1` accept in the folder `root`."""

    def line_pairs() -> Iterator[tuple[bytes, bytes]]:
        old.seek(0)
        new.seek(0)
        return zip(old, new, strict=True)

    hunks: list[range] = []
    for row, (before, after) in enumerate(line_pairs()):
        if before != after:
            start = max(row - CONTEXT, 0)
            if hunks and start <= hunks[-1].stop:
                start = hunks.pop().start
            hunks.append(range(start, row + CONTEXT + 1))
    if hunks:
        hunks[-1] = range(hunks[-1].start, min(hunks[-1].stop, row + 1))
        name = os.fsencode(path.resolve().relative_to(root).as_posix())
        yield b"--- %s\n" % _quoted(b"a/" + name)
        yield b"+++ %s\n" % _quoted(b"b/" + name)
    pairs, done = line_pairs(), 0
    for hunk in hunks:
        yield b"@@ -%d,%d +%d,%d @@\n" % ((hunk.start + 1, len(hunk)) * 2)
        for before, after in islice(pairs, hunk.start - done, hunk.stop - done):
            for line in [b" " + before] if before == after else [b"-" + before, b"+" + after]:
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        done = hunk.stop


def _quoted(name: bytes) -> bytes:
    """As Git writes it: in ASCII, and quoted if need be."""
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%s"' % escaped if escaped != name else name + b"\t" * (b" " in name)
