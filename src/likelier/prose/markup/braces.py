"""Where JavaScript in braces ends, for the formats that embed it in prose."""

import re

_TOKEN = re.compile(
    r"""[{}]|"(?:[^"\\\n]|\\.)*+"?|'(?<!\w')(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\[\s\S])*+`?"""
    r"|/\*(?:[\s\S]*?\*/|[\s\S]*+)|//(?<=\s//).*"
)


def end_of_braces(text: str, start: int) -> int:
    """The end of the braces that open at `start`, or of the text if they never close."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            return token.end()
    return len(text)
