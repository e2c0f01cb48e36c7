"""`likelier fix -i`: a question for each typo."""

import sys
from pathlib import Path

import click

from likelier.checker.output import reports
from likelier.checker.pipeline import Review
from likelier.checker.typos import Typo
from likelier.checker.workspace import Workspace
from likelier.cli.console.terminal import Failures, tell
from likelier.errors import LikelierError
from likelier.spelling.results import Edit

OFFERED = 5
KEYS = "[y]es, [n]o, a number, [e]dit, [a]lways, ne[v]er, [q]uit"


class Interview:
    """Asks on standard error and reads standard input. "Never" is saved for later runs."""

    def __init__(self, workspace: Workspace, fail: Failures) -> None:
        self._workspace, self._fail = workspace, fail
        self.over = False
        self._standing: dict[str, str | None] = {}

    def edits(self, review: Review) -> list[Edit]:
        """The edits that the user accepts. After "quit" nothing more is asked or changed."""
        edits = []
        for typo in review.typos:
            if self.over:
                break
            standing = self._standing.get(typo.word, "")
            ask = standing == "" or (standing and typo.obstacle)
            if replacement := self._ask(review, typo) if ask else standing:
                edits.append(Edit(typo.start, typo.end, replacement))
            elif self._standing.get(typo.word, "") is None:
                self._accept(typo.word, review.path)  # the next file may be in another project
        return edits

    def _accept(self, word: str, path: Path) -> None:
        try:
            if file := self._workspace.accept(word, path):
                tell(f"Added {word} to {file}.")
        except (OSError, LikelierError) as error:
            self._fail(error)

    def _ask(self, review: Review, typo: Typo) -> str | None:
        assert review.document
        offers = reports.choices(typo, OFFERED)
        numbered = {str(number): word for number, word in enumerate(offers, 1)}
        tell(f"{reports.location(review, typo)}: {typo.word}")
        click.echo(reports.excerpt(review, typo), err=True)
        tell("    " + "  ".join(f"{n}) {word}" for n, word in numbered.items()))
        if typo.obstacle:
            tell(f"    Take care: {typo.obstacle}.")
        default = "y" if typo.correction else "n"
        while True:
            answer = self._read(f"Fix? {KEYS} ({default}): ").lower() or default
            if self.over or answer in ("q", "quit"):
                self.over = True
                return None
            if answer in ("v", "never"):
                self._standing[typo.word] = None
            if answer in ("n", "no", "v", "never"):
                return None
            if answer in ("e", "edit"):
                word = self._read("Replace with: ")
            else:
                word = numbered.get("1" if answer in ("y", "yes", "a", "always") else answer, "")
            if not review.document.codec.can_encode(word):
                tell(f"No: {review.document.codec.refusal}.")
            elif word or self.over:
                if answer in ("a", "always"):
                    self._standing[typo.word] = word
                return word

    def _read(self, prompt: str) -> str:
        # click.prompt would turn Ctrl-C and the end of input into the same error.
        click.echo(prompt, nl=False, err=True)
        line = sys.stdin.readline()
        if not line or not sys.stdin.isatty():
            click.echo(err=True)
        self.over = not line
        return line.strip()
