"""The prose of LaTeX. Only TeX can parse it, so an argument is read only if it is a sentence, or
its command is known to set it as text. pylatexenc gives offsets, but recurses and takes far longer.
"""

import re

from likelier.prose.markup.comments import read_comment
from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.masks import OBJECT, SEAM, Prose, gap, merge_objects, unwrap

# For each command, how many arguments in braces come before the one that is text.
STYLES = dict.fromkeys(
    "emph textbf textit textsc textsl textsf textrm textup textmd textnormal underline uline"  # noqa: SIM905
    " mbox enquote hl alert".split(),
    0,
) | {"href": 1, "textcolor": 1, "colorbox": 1, "hyperref": 0}
BLOCKS = dict.fromkeys(
    "part chapter section subsection subsubsection paragraph subparagraph title subtitle caption"  # noqa: SIM905
    " subcaption footnote footnotetext marginpar thanks abstract frametitle framesubtitle todo"
    " epigraph".split(),
    0,
) | {"captionof": 1, "multicolumn": 2, "multirow": 2, "parbox": 1}
# A group after one of these is no argument.
_BARE = re.compile(
    r"item|par|noindent|centering|maketitle|newline|(?:small|med|big)skip|hline|(?:top|mid|bottom)rule"
    r"|em|bf|it|(?:bf|md)series|(?:it|sc|sl)shape|small|[lL]arge|[hH]uge|footnotesize|\\"
)
_NOT_TEXT = re.compile(
    r"(?i)verb|listing|lst|minted|code|alltt|comment|filecontents|math|eq(?:uation|n)|align|gather"
    r"|multline|array|matrix|cases|tikz|picture|axis|algorithm|pseudo|bibliography|python|sage|asy"
    r"|console|shell|sinput|soutput|chunk|forest|grammar"
)
_DEFINED = re.compile(
    r"\\(?:lstnewenvironment|(?:Define|Custom)VerbatimEnvironment|newtcblisting|NewTCBListing)"
    r"\s*+\{(\w++)"
)
# Commands that quote code or talk to TeX, and those that an author defines to set code.
_QUOTES_CODE = re.compile(
    r"(?i)tt|code|verb|lst|cmd|command|shell|out|sic|url|file|write|message|index|cite|ref|label|def"
)
_SETS_CODE = re.compile(
    r"\\(?:(?:re)?newcommand\*?\{?|def)\\([a-zA-Z]++).{0,200}?\\(?:texttt|tt|verb|lst|mint|url)"
)
_SENTENCE = re.compile(
    r"(?:\[[^\[\]]{0,80}\]|\{[^{}]{0,80}\}){0,2}?\{(?=\s*+[A-Z][a-z]*+(?:,?\s++[A-Za-z'’-]++){3}"
    r"(?:[^{}=]|\{[^{}]{0,200}\}){0,2000}+(?<=[.!?\n])\})"
)
_TOKEN = re.compile(
    r"(?P<comment>%.*(?:\n[ \t]*+%.*)*+)"
    r"|(?P<object>\$\$(?:[\s\S]*?\$\$|[\s\S]*+)|\$(?:[^$\\\n]|\\[\s\S]|\n(?![ \t]*+\n))*+\$?"
    r"|\\\((?:[\s\S]*?\\\)|[\s\S]*+)|\\\[(?:[\s\S]*?\\\]|[\s\S]*+)"
    r"|\\(?:[vV]erb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mint(?:inline)?\{\w*+\}|url|path)"
    r"(?P<mark>[^\s{\[a-zA-Z])(?:.*?(?P=mark)|.*)"
    r"|\\(?:url|path|Sexpr)\{[^{}\n]*+\}|\{\\tt(?:family)?\b[^{}]*+\}"
    r"""|\\[-'"`^~=./_&#$%{}@]|\\[cdbHkruv] (?=\w)|\\(?:ss|ae|oe|aa|[oOlLij])\b ?|#\d)"""
    r"|(?P<code>\\(?:[gex]?def|let|input|include(?= )|[hv]skip|kern|catcode|font)(?![a-zA-Z])"
    r"[^{\n]*+"
    r"|\\iffalse\b(?:[\s\S]*?\\fi\b|[\s\S]*+)|\\(?:endinput|end\{document\})[\s\S]*+"
    r"|\\makeatletter(?:[\s\S]*?\\makeatother|[\s\S]*+)"
    r"|^[ \t]*+<<.*>>=(?:[\s\S]*?\n(?:@|[ \t]++@(?!\S)).*|[\s\S]*+)"  # Sweave
    r"|\\(?:(?:re)?new|provide)command\*?\s*+\\\w++)"
    r"|\\begin\s*+\{(?P<environment>[^{}\n]*+)\}|\\(?P<command>[a-zA-Z]++|\\)\*?"
    r"|(?P<space>\\[\s,;:!]|~|``?|'')|(?P<cell>&)|[{}]",
    re.M,
)
_ARGUMENT = re.compile(r"[ \t]*+\n?[ \t]*+[{\[]")
_BRACKET = re.compile(r"\\.|(?<=\s)%.*|[{}\]]|\n[ \t]*+\n")


def read_latex(text: str) -> Prose:
    """The mask of a LaTeX document, with its comments."""
    return with_front_matter(text, _read_body)


def _read_body(text: str) -> Prose:
    verbatim = {*_DEFINED.findall(text), *_SETS_CODE.findall(text)}
    joined = unwrap(text)
    pieces: list[str] = []
    groups: list[bool] = []  # whether each open group is a block of its own
    done = 0
    while token := _TOKEN.search(text, done):
        start, end = token.span()
        pieces.append(joined[done:start])
        filler = SEAM
        if token["comment"]:
            pieces.append(_comment(token))
            done = end
            continue
        if (name := token["environment"]) is not None:
            filler, end = "\n", _end_of_arguments(text, end)
            if name in verbatim or _NOT_TEXT.search(name):
                closer = text.find(f"\\end{{{name}}}", token.end())
                end = closer if closer >= 0 else len(text)
        elif name := token["command"]:
            filler, end = _command(text, name, end, groups, verbatim)
        elif token["code"]:
            filler, end = "\n", _end_of_arguments(text, end)
        elif token.lastgroup:
            filler = {"object": OBJECT, "space": " ", "cell": "\n"}[token.lastgroup]
        elif token[0] == "{":
            groups.append(False)
        elif groups and groups.pop():
            filler = "\n"
        pieces.append(gap(end - start) if filler == "\n" else filler * (end - start))
        done = end
    return Prose(merge_objects("".join([*pieces, joined[done:]])))


def _comment(token: re.Match[str]) -> str:
    """A comment takes its line's end with it, so it may join two halves of a word."""
    if not token[0].strip("%"):
        return OBJECT * len(token[0])
    if re.match(r"%+ *!", token[0]):  # for an editor
        return gap(len(token[0]))
    body = re.sub(r"(?m)^[ \t]*+%+|\\.*|\$[^$\n]*+\$", lambda m: " " * len(m[0]), token[0])
    return "\n" + read_comment(body).mask[1:]


def _command(
    text: str, name: str, end: int, groups: list[bool], verbatim: set[str]
) -> tuple[str, int]:
    """What stands for a command in the mask, and where reading goes on."""
    if _BARE.fullmatch(name):
        return "\n" if name in ("item", "par", "\\") else " ", _end_of_arguments(text, end, 0)
    if name in STYLES or name in BLOCKS:
        end = _end_of_arguments(text, end, (STYLES if name in STYLES else BLOCKS)[name])
        if opener := _ARGUMENT.match(text, end):
            groups.append(name in BLOCKS)
            return "\n" if name in BLOCKS else SEAM, opener.end()
    sentence = _SENTENCE.match(text, end)
    if sentence and name not in verbatim and not _QUOTES_CODE.search(name):
        groups.append(True)
        return "\n", sentence.end()
    silent = name in ("end", "label", "index", "cite", "citep", "vspace", "hspace")
    return "\n" if name == "end" else " " if silent else OBJECT, _end_of_arguments(text, end)


def _end_of_arguments(text: str, at: int, most: int = 9) -> int:
    """The end of a command's optional arguments, and of at `most` so many in braces."""
    while opener := _ARGUMENT.match(text, at):
        optional = opener[0].endswith("[")
        most -= not optional
        if most < 0:
            break
        depth, at = int(not optional), len(text)
        for mark in _BRACKET.finditer(text, opener.end()):
            depth += (mark[0] == "{") - (mark[0] == "}")
            # After a space, a bracket may be only a bracket, and need never close.
            gives_up = mark[0][0] == "\n" and opener[0][0].isspace()
            if depth < 0 or (not depth and (gives_up or mark[0] == ("]" if optional else "}"))):
                at = mark.end()
                break
    return at
