"""codespell's settings. Its own reading of them is in codespell_lib/_codespell.py."""

import re
from collections.abc import Container
from pathlib import Path

from likelier.io.patterns import Patterns
from likelier.io.settings.peers.source import Source, beside, table_at
from likelier.io.settings.syntax import parse_ini, parse_toml

_SIC = r"""(?i)[^\s"'’”)]+["'’”)\s]*\[sic\]"""


def read(source: Source, names: Container[str]) -> None:
    """The keys of a later file replace those of an earlier one."""
    options: dict[str, tuple[Path, str]] = {}
    for name in filter(names.__contains__, ("pyproject.toml", "setup.cfg", ".codespellrc")):
        file = source.folder / name
        if name == "pyproject.toml":
            table = table_at(source.parsed(file, parse_toml, b"codespell"), "tool", "codespell")
        else:
            sign = b"[codespell]" if name == "setup.cfg" else b""
            table = table_at(source.parsed(file, parse_ini, sign), "codespell")
        for key, value in table.items():
            if value is not False:
                options[key] = file, ",".join(source.strings(value))
    if not options:
        return

    def items(key: str) -> list[tuple[Path, str]]:
        file, value = options.get(key, (source.folder, ""))
        # People add comments and quotation marks, and leave out the comma at the end of a line.
        parts = re.split("[,\n]", re.sub(r"[ \t][#;].*", "", value))
        return [(file, item) for part in parts if (item := part.strip(' \t"'))]

    def lists(key: str) -> list[tuple[Path, list[str]]]:
        files = ((beside(file, name), file) for file, name in items(key) if name != "-")
        return [(listed, source.lines(listed, file)) for listed, file in files]

    ignored = set[str]()
    for key, (file, value) in options.items():
        if key == "ignore-words-list":
            ignored.update(words := [word for _, word in items(key)])
            source.add(file, ignored_words=words)
        elif key == "skip":
            globs = "\n".join(glob for _, glob in items(key)).encode()
            source.add(file, exclude=[Patterns(source.folder, globs, is_shell=True)])
        elif key == "ignore-regex" and value:
            source.add(file, line_patterns=[value])
        elif key == "ignore-multiline-regex" and value:
            source.add(file, ignore_patterns=[f"(?s){value}"])
        else:
            source.add(file, line_patterns=[_SIC] * (key == "ignore-sic"))
    for file, lines in lists("ignore-words"):
        ignored.update(words := [line.strip() for line in lines if line[:1] != "#"])
        source.add(file, ignored_words=filter(None, words), is_list=True)
    for file, lines in lists("exclude-file"):
        source.add(file, ignored_lines=[line.rstrip() for line in lines], is_list=True)
    for file, lines in lists("dictionary"):
        # A comma parts several guesses, or a reason not to write the only one.
        pairs = (line.lower().partition("->") for line in lines if "->" in line)
        meant = {k: "" if "," in v else v.strip() for k, _, v in pairs if k not in ignored}
        source.add(file, corrections=meant, is_list=True)
