"""The words that links to headings spell out. Fixing such a heading would break its links."""

import re

_ANCHOR = re.compile(r"#(?<=[\w(\"'/]#)([\w%-]+)|\]: +#([\w%-]+)|`([^`<>\n]{1,200})[`>]`?_")
_REFERENCE = re.compile(r"(?<![\w-])([^\W_]++(?:-[^\W_]++)*+)__?(?!\w)")  # in reStructuredText


def linked_words(text: str) -> set[str]:
    """Those of one file, in lower case."""
    names = ["".join(groups) for groups in _ANCHOR.findall(text)] + _REFERENCE.findall(text)
    return set(re.split(r"[\W_]", " ".join(names).lower()))
