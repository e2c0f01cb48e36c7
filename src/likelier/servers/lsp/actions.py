"""Typos as the diagnostics and code actions of the Language Server Protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from likelier.checker.output import reports
from likelier.checker.typos import FILE_NAME, IDENTIFIER, MISSPELLING, UNKNOWN_WORD, Typo
from likelier.runtime.plurals import counted
from likelier.servers.lsp.buffer import Buffer, Json

NAME = "likelier"
QUICK_FIX, FIX_ALL = "quickfix", "source.fixAll.likelier"
ADD_WORD, APPLY_EDIT = "likelier.addWord", "likelier.applyEdit"
MOST_TYPOS = 20  # of a selection, that get quick fixes; nobody reads a longer menu


@dataclass(frozen=True)
class Marks:
    """Writes the protocol's JSON for one version of a file."""

    uri: str
    buffer: Buffer
    severity: int
    versioned: bool  # the client refuses an edit that names an older version

    def diagnostic(self, typo: Typo) -> Json:
        return {
            "range": self.buffer.range_of(typo),
            "message": reports.message(typo),
            "severity": self.severity,
            "source": NAME,
            "code": typo.rule,
        }

    def chosen(self, typos: Sequence[Typo], params: types.CodeActionParams) -> list[Typo]:
        """The typos that touch the request's range, or else those of its diagnostics."""
        named = [found.range for found in params.context.diagnostics if found.source == NAME]
        for spans in ([params.range], named[:MOST_TYPOS]):
            if touched := [typo for typo in typos if any(self._touches(typo, s) for s in spans)]:
                return touched[:MOST_TYPOS]
        return []

    def quick_fixes(self, typo: Typo, word_file: Path) -> Iterator[Json]:
        """One for each suggestion, and one that accepts the word."""
        common = {"kind": QUICK_FIX, "diagnostics": [self.diagnostic(typo)]}
        for word, _ in typo.suggestions if typo.rule != FILE_NAME else ():
            yield common | {
                "title": f'Change "{typo.word}" to "{word}"',
                "isPreferred": word == typo.correction,
                "edit": self._edit([(self.buffer.range_of(typo), word)]),
            }
        if typo.rule in (MISSPELLING, UNKNOWN_WORD, IDENTIFIER, FILE_NAME) and is_word(typo.word):
            title = f'Add to {word_file.name}: "{typo.word}"'
            command = {"title": title, "command": ADD_WORD, "arguments": [typo.word, self.uri]}
            yield common | {"title": title, "command": command}

    def fix_all(self, typos: Sequence[Typo]) -> Iterator[Json]:
        """What `fix` would write, if anything."""
        if edits := [(self.buffer.range_of(t), t.correction) for t in typos if t.correction]:
            title = f"Fix all: {counted(len(edits), 'sure typo')}"
            yield {"title": title, "kind": FIX_ALL, "edit": self._edit(edits)}

    def _touches(self, typo: Typo, span: types.Range) -> bool:
        if not span.start.line <= (row := typo.line - 1) <= span.end.line:
            return False
        start, end = ((row, at["character"]) for at in self.buffer.range_of(typo).values())
        first, last = ((at.line, at.character) for at in (span.start, span.end))
        return start <= last and end >= first

    def _edit(self, edits: Sequence[tuple[Json, str]]) -> Json:
        changes = [{"range": span, "newText": text} for span, text in edits]
        if not self.versioned:
            return {"changes": {self.uri: changes}}
        document = {"uri": self.uri, "version": self.buffer.version}
        return {"documentChanges": [{"textDocument": document, "edits": changes}]}


def as_commands(actions: Sequence[Json], uri: str, version: int) -> Iterator[Json]:
    """For a client that takes no code action literals. An edit comes back to the server."""
    for action in actions:
        arguments = [uri, version, action.get("edit")]
        applying = {"title": action["title"], "command": APPLY_EDIT, "arguments": arguments}
        yield action.get("command", applying)


def is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    """Kinds are nested, so a client that asks for `source` gets `source.fixAll.likelier`."""
    return not only or any(f"{kind}.".startswith(f"{wanted}.") for wanted in only)


def is_word(text: str) -> bool:
    """Whether a list of words can hold it as one."""
    return text.isprintable() and bool(text) and not set(text) & set(" ,#")
