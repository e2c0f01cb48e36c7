"""A unified diff of edits. They never add or remove a line, so no search for matches is needed."""

import re
from collections.abc import Iterator, Sequence

from likelier.checker.document import Document
from likelier.spelling.results import Edit, apply_edits

CONTEXT = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def unified_diff(document: Document, edits: Sequence[Edit]) -> Iterator[str]:
    """The lines of a patch that `git apply` and `patch -p1` accept."""
    old = _LINE.findall(document.text)
    new = _LINE.findall(apply_edits(document.text, edits))
    hunks: list[range] = []
    for row in range(len(old)):
        if old[row] != new[row]:
            start = max(row - CONTEXT, 0)
            if hunks and start <= hunks[-1].stop:
                start = hunks.pop().start
            hunks.append(range(start, min(row + CONTEXT + 1, len(old))))
    if hunks:
        name = document.path.as_posix().lstrip("/")
        yield f"--- {_file_name('a/' + name)}\n"
        yield f"+++ {_file_name('b/' + name)}\n"
    for hunk in hunks:
        yield f"@@ -{hunk.start + 1},{len(hunk)} +{hunk.start + 1},{len(hunk)} @@\n"
        for row in hunk:
            pairs = [" " + old[row]] if old[row] == new[row] else ["-" + old[row], "+" + new[row]]
            for line in pairs:
                yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def _file_name(name: str) -> str:
    """As Git writes it: in ASCII, and quoted if need be."""
    raw = name.encode("utf-8", "surrogateescape")
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], raw).decode()
    return f'"{escaped}"' if escaped != name else name + "\t" * (" " in name)
