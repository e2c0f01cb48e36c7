"""The lexer of each programming language.

Where only a parser can tell a comment from a string, as in Ruby or a shell, tree-sitter reads
it. Elsewhere the lexical rules are exact, and far quicker. Pygments serves the long tail.
"""

import re
from collections.abc import Iterable
from itertools import product

from likelier.prose.masks import Lexer
from likelier.prose.source.grammars import Grammar
from likelier.prose.source.javascript import JavaScript
from likelier.prose.source.lexers import pygments_for_file, pygments_named
from likelier.prose.source.perl import lex_perl
from likelier.prose.source.python import lex_python
from likelier.prose.source.scanner import (
    ESCAPE,
    REST,
    Scanner,
    between,
    heredoc,
    interpolated,
    nested,
    string,
)

LINE = ("comment", "//.*")
BLOCK = between("comment", r"/\*", r"\*/")
NESTED = nested("/*", "*/")
HASH = ("comment", r"#(?<!\S#).*")  # not in the middle of a word, as in a URL
CHARACTER = ("other", r"'(?:[^'\\\n]|\\.[^'\n]{0,9})'")  # any other ' is a lifetime or a prime
STRINGS = (*string('"'), *string("'"))
RAW_TRIPLE = between("string", '"""', '"{3,}')
DOLLAR_BRACE = r"\$\{"
QUOTED_NAME = ("other", r"`[^`\n]*+`")
SAME_LINE = ("string", r'"[^"\n]*+"'), ("string", r"'(?<!\w')[^'\n]*+'")

BATCH = Scanner(
    ("comment", r"(?<![^\n&])[ \t]*+(?:::|(?i:rem)[ \t]).*"),
    ("comment", r"(?<=@)(?<![^\s&]@)(?i:rem)[ \t].*"),
    ("other", r"\^[\s\S][ \t]*+[\w:@]?"),
    ("string", r'"[^"\n]*+"?'),
)
C = Scanner(
    ("comment", r"//(?:.*\\\n)*+.*"),
    *BLOCK,
    ("string", r'"(?<=R")(?P<tag>[^\s()\\"]{0,16})\((?:[\s\S]*?\)(?P=tag)"|[\s\S]*+)'),
    *string('"'),
    ("other", r"'(?:(?<!\d')|(?<=\bu8'))(?:[^'\\\n]|\\.){1,10}'"),
    ("other", r"#[ \t]*+(?:include|import)[ \t]*+<[^<>\n]*+>"),
    # Code that is switched off, with one level of conditions inside it.
    ("other", r"#[ \t]*+if[ \t]++0\b.*(?:\n[ \t]*+#[ \t]*+if.*(?:\n(?![ \t]*+#[ \t]*+endif).*)*+"
              r"\n?.*|\n(?![ \t]*+#[ \t]*+e(?:l|ndif)).*)*+"),
)  # fmt: skip
C_SHARP = Scanner(
    LINE,
    *BLOCK,
    ("string", r'"(?P<marks>"{2,9}+)(?:[\s\S]*?"(?P=marks)|[\s\S]*+)'),
    *(interpolated(opener, '"', r"\{(?!\{)", r'""|\{\{') for opener in (r'\$@"', r'@\$"')),
    ("string", r'@"(?:[^"]++|"")*+"?'),
    interpolated(r'\$"(?!"")', '"', r"\{(?!\{)", r"\\.|\{\{"),
    *string('"'),
    CHARACTER,
)
CMAKE = Scanner(
    ("other", r"\\."),
    ("comment", r"#(?!\[=*\[).*"),
    ("string", r"\[(?P<level>=*+)\[(?:[\s\S]*?\](?P=level)\]|[\s\S]*+)"),
    *string('"', lines=True),
)
URL = ("other", r"""url\((?!["'])[^()\s]*+""")
DOCKERFILE = Scanner(
    ("comment", r"(?m:^)[ \t]*+#.*"),
    heredoc(r"""<<(?<!<<<)(?P<indented>-)?["']?(?P<tag>[A-Za-z_]\w*+)"""),
)
_QUOTES = [(quote, quote) for quote in ('"' * 3, "'" * 3, '"', "'")]
_SIGIL_MARKS = [*_QUOTES, *((f"\\{a}", f"\\{b}") for a, b in zip("/|([{<", "/|)]}>", strict=True))]
ELIXIR = Scanner(
    ("comment", "#.*"),
    ("docstring", r'"""(?:(?<=doc """)|(?<=doc ~[sS]"""))\n[\s\S]*?"""'),
    ("other", r"\?(?<!\w\?)\\?\S"),  # a character
    *(interpolated(opener, closer, r"#\{") for opener, closer in _QUOTES),
    *(
        rule
        for opener, closer in _SIGIL_MARKS
        for rule in (
            interpolated(f"~[a-z](?<!doc ~s){opener}", closer, r"#\{"),
            ("string", rf"~[A-Z]++(?<!doc ~S){opener}(?:(?:{ESCAPE}|[^\\])*?{closer}|{REST})"),
        )
    ),
)
GO = Scanner(
    # `go test` compares an example's output with this comment.
    ("other", r"//(?<=[ \t]//)[ \t]*+(?:\n[ \t]*+//[ \t]*+)?(?i:(?:unordered )?output:)"
              r".*(?:\n[ \t]*+//.*)*+"),
    ("other", r"/\*\s*+(?i:(?:unordered )?output:)(?:[\s\S]*?\*/|[\s\S]*+)"),
    ("other", r"//(?:(?:export|extern|line|sys|sysnb)[ \t]|[a-z0-9]++:[a-z0-9]).*"),
    LINE,
    *BLOCK,
    *between("string", "`", "`"),
    *STRINGS,
)  # fmt: skip
HASKELL = Scanner(
    *between("other", r"\{-[#@]", r"[#@]-\}"),
    nested("{-", "-}"),
    ("comment", r"--(?<![-!#$%&*+./<=>?@\\^|~:]--)-*+(?![!#$%&*+./<=>?@\\^|~:]).*"),
    # A quasi-quote, unless it starts like a list comprehension.
    ("string", r"\[(?![edtp]\|)[A-Za-z][\w.]*+\|(?![\w(), ]{1,40}<-)(?:[\s\S]*?\|\]|[\s\S]*+)"),
    *string('"'),
    CHARACTER,
)
HCL = Scanner(
    ("comment", "#.*"),
    LINE,
    *BLOCK,
    heredoc(r"<<(?P<indented>-?)(?P<tag>\w[\w-]*+)"),
    interpolated('"', '"', r"[$%]\{", r"\\.|\$\$|%%"),
)
# Programs differ on whether a comment may follow a value, so only whole lines count.
INI = Scanner(("comment", r"(?m:^)[ \t]*+[#;].*"), ("string", r"=.*(?:(?<=\\)\n.*)*+"))
JULIA = Scanner(
    nested("#=", "=#"),
    ("comment", "#.*"),
    ("docstring", r'"""(?:(?<=\A""")|(?<=\n\n"""))\n[\s\S]*?"""'),
    # A prefix, as in r"...", turns interpolation off.
    *(interpolated(q[0] + r"(?<!\w.)" + q[1:], q, r"\$\(") for q in ('"""', '"', "```", "`")),
    *(rule for quote in ('"""', '"', "`") for rule in string(quote, lines=True)),
    CHARACTER,
)
LUA = Scanner(
    ("comment", r"--\[(?P<depth>=*+)\[(?:[\s\S]*?\](?P=depth)\]|[\s\S]*+)"),
    ("comment", "--.*"),
    ("string", r"\[(?P<level>=*+)\[(?:[\s\S]*?\](?P=level)\]|[\s\S]*+)"),
    *(("string", rf"{q}(?:[^{q}\\\n]++|\\z\s*+|{ESCAPE})*+{q}?") for q in "\"'"),
)
MAKE = Scanner(
    ("other", r"(?m:^) *+(?:override |export )*+define\s(?:[\s\S]*?\n *+endef|[\s\S]*+)"),
    ("other", r"\\."),
    HASH,
    *(("string", rf"{q}(?<!\w')(?:[^{q}\\\n]++|{ESCAPE})*+{q}?") for q in "\"'"),
)
PHP = Scanner(
    ("other", r"(?:\A(?!<\?)[\s\S]|\?>)(?:[\s\S]*?<\?|[\s\S]*+)"),
    ("comment", r"(?://|#(?!\[))(?:[^?\n]++|\?(?!>))*+"),
    *BLOCK,
    ("string", r"""<<<[ \t]*+["']?(?P<tag>\w++)(?:[\s\S]*?\n[ \t]*+(?P=tag)\b|[\s\S]*+)"""),
    *string('"', lines=True),
    *string("'", lines=True),
    *string("`", lines=True),
)
R_STRINGS = (
    *(
        ("string", rf"{q}(?<=\b[rR].)(?P<d{n}>-*+)\{a}(?:[\s\S]*?\{b}(?P=d{n}){q}|{REST})")
        for n, (q, (a, b)) in enumerate(product("\"'", zip("([{", ")]}", strict=True)))
    ),
    ("other", r"%[^%\s]*+%"),  # an operator
    *(rule for quote in "\"'`" for rule in string(quote, lines=True)),
)
RUST = Scanner(
    LINE,
    NESTED,
    ("string", r'r(?<![ad-z_]r)(?P<marks>#*+)"(?:[\s\S]*?"(?P=marks)|[\s\S]*+)'),
    *string('"', lines=True),
    CHARACTER,
)
SQL = Scanner(
    *between("other", r"/\*M?[!+]", r"\*/"),  # the database runs these
    ("other", r"--(?:\+|[ \t]*+(?:name|changeset|rollback|migrate|precondition)\b(?=:|.*[:;])).*"),
    ("comment", "--.*"),
    NESTED,
    *(
        ("other", rf"{stdin}(?<=(?i:from) .{{5}})\b(?:[\s\S]*?(?m:^)\\\.|{REST})")  # a dump's rows
        for stdin in ("stdin", "STDIN")
    ),
    ("other", r"\[[\w ]++['-][^\[\]\n]{0,128}+\]"),  # a name
    # Between dollars stands a string, unless it is the body of a function.
    ("other", r"\$(?:(?<=\b(?i:as|do)\s\$)|(?<=[;\n]\$)|(?<=; \$)|(?<=(?i:end|ter) \$))\w*+\$"),
    ("string", r"\$(?<!\w\$)(?P<tag>(?!\d)\w*+)\$(?:[\s\S]*?\$(?P=tag)\$|[\s\S]*+)"),
    ("string", r"'(?<=\b[qQ]')(?:[\[({<][\s\S]*?[\])}>]'|(?P<mark>.)[\s\S]*?(?P=mark)'|[\s\S]*+)"),
    # Dialects differ on \', so after it nobody knows what is a string.
    ("string", r"'(?:[^'\\]++|\\[^']|'')*+'"),
    ("other", "'" + REST),
    *between("other", '"', '"'),
    QUOTED_NAME,
)
SWIFT = Scanner(
    LINE,
    NESTED,
    ("string", r'#(?<!##)(?P<marks>#*+)(?P<quote>"""|["/])'
               r"(?:[\s\S]*?(?P=quote)#(?P=marks)|[\s\S]*+)"),
    *(interpolated(quote, quote, r"\\\(") for quote in ('"""', '"')),
)  # fmt: skip
KOTLIN = Scanner(
    LINE,
    NESTED,
    interpolated('"""', '"{3,}', DOLLAR_BRACE, "(?!)"),
    interpolated('"', '"', DOLLAR_BRACE),
    QUOTED_NAME,
    CHARACTER,
)
SCALA = Scanner(
    LINE,
    NESTED,
    interpolated(r'"(?<=\w")""', '"{3,}', DOLLAR_BRACE, r"\$\$"),
    interpolated(r'"(?<=\w")', '"', DOLLAR_BRACE, r'\$[$"]|\\.'),
    *RAW_TRIPLE,
    *string('"'),
    QUOTED_NAME,
    CHARACTER,
)
TEX = Scanner(("other", r"\\."), ("comment", "%.*"))  # in a package, only these are prose
TOML = Scanner(
    ("comment", "#.*"),
    ("string", r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'),
    *between("string", "'''", "'{3,5}"),
    *string('"'),
    ("string", r"'[^'\n]*+'?"),
)
_AFTER_INDICATOR = r"(?:(?<![^\n\[{,].)|(?<=[-:,\[{? ] .))"
_SCALAR_MARKS = r"\|", ">"
YAML = Scanner(
    HASH,
    # A block scalar is as deep as its first line, unless it gives a number.
    *(("string", mark + r"(?<!\S.)[-+]?\d[-+]?(?:[ \t]++#.*|[ \t]*+)(?=\n)(?:\n .*|\n(?=\n))*+")
      for mark in _SCALAR_MARKS),
    *(("string", mark + r"(?<!\S.)[-+\d]{0,2}(?:[ \t]++#.*|[ \t]*+)(?:\n *+(?=\n))*+"
                 rf"\n(?P<indent{n}> ++).*(?:\n(?P=indent{n}).*|\n *+(?=\n))*+")
      for n, mark in enumerate(_SCALAR_MARKS)),
    ("string", rf'"{_AFTER_INDICATOR}(?:[^"\\]++|\\[\s\S])*+"?'),
    ("string", rf"'{_AFTER_INDICATOR}(?:[^']++|'')*+'?"),
    *(("other", mark + r"""(?<!\S.)\S++ (?:"(?:[^"\\]++|\\[\s\S])*+"?|'(?:[^']++|'')*+'?)""")
      for mark in "&!"),
    ("string", r": ++(?=[^\W\d])(?:[^\s:]++|:(?!\s)| ++(?![#\n]))*+(?<![,\]}])(?= *+(?:#|\n|\Z))"),
)  # fmt: skip
XML = Scanner(*between("comment", "<!--", "-->"), *between("other", r"<!\[CDATA\[", r"\]\]>"))

_RUBY = (
    "(comment) @comment [(string) (heredoc_body) (string_array) (subshell)] @string"
    " [(regex) (uninterpreted)] @other"
)
_SHELL = "(comment) @comment [(string) (raw_string) (ansi_c_string) (heredoc_body)] @string"

# A language's names, as in a shebang or a notebook, and then the endings or names of its files.
LANGUAGES: dict[str, Lexer] = {
    "bash sh dash ksh ash zsh: .sh .bash .ksh .zsh .bats pkgbuild": Grammar("bash", _SHELL),
    "batch bat: .bat .cmd": BATCH,
    "cpp c c++: .c .h .cc .hh .cpp .hpp .cxx .hxx .c++ .h++ .cu .cuh .ino .mm .tpp": C,
    "c# csharp: .cs": C_SHARP,
    "cmake: .cmake cmakelists.txt": CMAKE,
    "css: .css": Scanner(*BLOCK, URL, *STRINGS),
    "dockerfile: .dockerfile dockerfile containerfile": DOCKERFILE,
    "elixir: .ex .exs": ELIXIR,
    "go: .go": GO,
    "haskell runghc runhaskell: .hs": HASKELL,
    "hcl: .hcl .tf .tfvars": HCL,
    "ini: .ini .cfg .editorconfig .properties .service .desktop": INI,
    "java: .java": Scanner(LINE, *BLOCK, *string('"""', lines=True), *STRINGS),
    "javascript node: .js .jsx .mjs .cjs": JavaScript("javascript", jsx=True),
    "json: .json .jsonc .json5 .proto": Scanner(LINE, *BLOCK, *STRINGS),
    "julia: .jl": JULIA,
    "kotlin: .kt .kts": KOTLIN,
    "lua: .lua": LUA,
    "make: .mk .mak makefile gnumakefile makefile.am makefile.in": MAKE,
    "patterns:": Scanner(("comment", r"(?m:^)#.*")),  # of files, as in .gitignore
    "perl: .pm": lex_perl,
    "php: .php": PHP,
    "python uv cython: .py .pyi .pyw .pyx .pxd .pxi .bzl": lex_python,
    "r rscript: .r": Scanner(("comment", "#.*"), *R_STRINGS),
    "ruby: .rb .rake .gemspec gemfile rakefile": Grammar("ruby", _RUBY),
    "rust: .rs": RUST,
    "scala: .scala .sbt": SCALA,
    "scss less: .scss .less": Scanner(LINE, *BLOCK, URL, *STRINGS),
    "settings:": Scanner(HASH, ("string", r'="(?:[^"\\]|\\[\s\S])*+"?'), *SAME_LINE),
    "sql: .sql": SQL,
    "sty: .sty": TEX,
    "swift: .swift": SWIFT,
    "toml: .toml pipfile": TOML,
    "tsx: .tsx": JavaScript("typescript", "language_tsx", jsx=True),
    "typescript deno bun: .ts .mts .cts": JavaScript(
        "typescript", "language_typescript", jsx=False
    ),
    "xml: .xml .svg .xsd .xsl .xslt .plist .csproj": XML,
    "yaml: .yaml .yml": YAML,
}
_PYGMENTS_NAMES: dict[str | None, str | None] = {
    "hcl": "terraform",
    "json": "javascript",
    "patterns": None,
    "scss": "java",  # its own lexer loses comments
    "settings": None,
    "sql": "postgresql",
    "sty": "tex",
    "tsx": "typescript",
}
_BY_NAME, _BY_ENDING = (
    {key: lexer for keys, lexer in LANGUAGES.items() for key in keys.split(":")[side].split()}
    for side in (0, 1)
)


def lexer_named(language: str) -> Lexer | None:
    """The lexer for a language's name in lower case, if there is one."""
    return _BY_NAME.get(language) or (pygments_named(language) if language else None)


def lexer_for_file(name: str, endings: Iterable[str], sample: str) -> Lexer | None:
    """The lexer for a file. A `sample` of its text settles an ending that languages share."""
    if lexer := next(filter(None, map(_BY_ENDING.get, endings)), None):
        return lexer
    if name.startswith(("Dockerfile.", "Containerfile.")):
        return DOCKERFILE
    if name.lower().endswith(".cls") and re.search(r"(?m)^(?:%|\\[a-zA-Z]{3})", sample):
        return TEX  # Visual Basic and Apex have classes too
    language = pygments_for_file(name, sample)
    return lexer_named(language) if language else None


def second_language(lexer: Lexer) -> str | None:
    """Pygments' name for the language of a lexer that is not its own, if it has one."""
    names = (keys.split(":")[0].split()[0] for keys, its in LANGUAGES.items() if its is lexer)
    name = next(names, None)
    return _PYGMENTS_NAMES.get(name, name)
