"""The lexer of each programming language.

Where only a parser can tell a comment from a string, as in JavaScript or Ruby, tree-sitter reads
it. Elsewhere the lexical rules are exact, and far quicker. Pygments serves the long tail.
"""

from collections.abc import Iterable

from likelier.prose.masks import Lexer
from likelier.prose.source.grammars import Grammar
from likelier.prose.source.lexers import pygments_for_file, pygments_named
from likelier.prose.source.perl import lex_perl
from likelier.prose.source.python import lex_python
from likelier.prose.source.scanner import REST, Scanner, between, string

LINE = ("comment", "//.*")
BLOCK = between("comment", r"/\*", r"\*/")
NESTED = ("nested", r"/\*")
HASH = ("comment", r"#(?<!\S#).*")  # not in the middle of a word, as in a URL
CHARACTER = ("other", r"'(?:[^'\\\n]|\\.[^'\n]{0,9})'")  # any other ' is a lifetime or a prime
STRINGS = (*string('"'), *string("'"))
RAW_TRIPLE = between("string", '"""', '"{3,}')
HOLE = r"\$\{"
SAME_LINE = ("string", r'"[^"\n]*+"'), ("string", r"'(?<!\w')[^'\n]*+'")

C = Scanner(
    ("comment", r"//(?:.*\\\n)*+.*"),
    *BLOCK,
    ("string", r'"(?<=R")(?P<tag>[^\s()\\"]{0,16})\((?:[\s\S]*?\)(?P=tag)"|[\s\S]*+)'),
    *string('"'),
    ("other", r"'(?<!\d')(?:[^'\\\n]|\\.){1,10}'"),
    ("other", r"#[ \t]*+(?:include|import)[ \t]*+<[^<>\n]*+>"),
    # Code that is switched off, with one level of conditions inside it.
    ("other", r"#[ \t]*+if[ \t]++0\b.*(?:\n[ \t]*+#[ \t]*+if.*(?:\n(?![ \t]*+#[ \t]*+endif).*)*+"
              r"\n?.*|\n(?![ \t]*+#[ \t]*+e(?:l|ndif)).*)*+"),
)  # fmt: skip
C_SHARP = Scanner(
    LINE,
    *BLOCK,
    ("string", r'@\$?"(?:[^"]++|"")*+"?'),
    ("string", r'"(?P<marks>"{2,9}+)(?:[\s\S]*?"(?P=marks)|[\s\S]*+)'),
    ("string", r'\$"(?:[^"\\{\n]++|\\.|\{\{|\{(?:[^{}"\n]++|"[^"\n]*+")*+\})*+(?:"|.*)'),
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
    ("string", r"""<<(?<!<<<)-?["']?(?P<tag>[A-Za-z_]\w*+)"""
               r"(?:[\s\S]*?\n\t*+(?P=tag)(?!.)|[\s\S]*+)"),
)  # fmt: skip
ELIXIR = Scanner(
    ("comment", "#.*"),
    ("docstring", r'"""(?:(?<=doc """)|(?<=doc ~[sS]"""))\n[\s\S]*?"""'),
    ("other", r"\?(?<!\w\?)\\?\S"),  # a character
    *(
        ("string", rf"~[a-zA-Z]\{opener}(?:[^\{closer}\\]|\\[\s\S])*+.?")
        for opener, closer in ("//", "||", "()", "[]", "{}", "<>")
    ),
    *string('"""', lines=True),
    *string("'''", lines=True),
    *string('"', lines=True, hole=r"\#\{"),
    *string("'"),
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
    ("nested", r"\{-"),
    ("comment", r"--(?<![-!#$%&*+./<=>?@\\^|~:]--)-*+(?![!#$%&*+./<=>?@\\^|~:]).*"),
    ("string", r"\[(?![edtp]\|)[a-z][\w.]*+\|(?=\s)(?:[\s\S]*?\|\]|[\s\S]*+)"),  # quasi-quotes
    *string('"'),
    CHARACTER,
    closer="-}",
)
HCL = Scanner(
    ("comment", "#.*"),
    LINE,
    *BLOCK,
    ("string", r"<<-?(?P<tag>\w++)(?:[\s\S]*?\n[ \t]*+(?P=tag)(?!.)|[\s\S]*+)"),
    *string('"', hole=HOLE),
)
# Programs differ on whether a comment may follow a value, so only whole lines count.
INI = Scanner(("comment", r"(?m:^)[ \t]*+[#;].*"), ("string", r"=.*(?:(?<=\\)\n.*)*+"))
JULIA = Scanner(
    ("nested", "#="),
    ("comment", "#.*"),
    ("docstring", r'"""(?:(?<=\A""")|(?<=\n\n"""))\n[\s\S]*?"""'),
    *string('"""', lines=True),
    *string('"', lines=True),
    *string("`", lines=True),
    CHARACTER,
    closer="=#",
)
LUA = Scanner(
    ("comment", r"--\[(?P<depth>=*+)\[(?:[\s\S]*?\](?P=depth)\]|[\s\S]*+)"),
    ("comment", "--.*"),
    ("string", r"\[(?P<level>=*+)\[(?:[\s\S]*?\](?P=level)\]|[\s\S]*+)"),
    *STRINGS,
)
MAKE = Scanner(
    ("other", r"(?m:^)(?:override |export )?define (?:[\s\S]*?\nendef|[\s\S]*+)"),
    ("other", r"\\."),
    HASH,
    *SAME_LINE,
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
    ("string", r'"(?<=\b[rR]")(?P<dashes>-*+)[(\[{](?:[\s\S]*?[)\]}](?P=dashes)"|[\s\S]*+)'),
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
    *BLOCK,
    # Dialects differ on \', so after it nobody knows what is a string.
    ("string", r"'(?:[^'\\]++|\\[^']|'')*+'"),
    ("other", "'" + REST),
    *between("other", '"', '"'),
    ("other", r"`[^`\n]*+`"),
)
SWIFT = Scanner(
    LINE,
    NESTED,
    ("string", r'#(?<!##)(?P<marks>#*+)["/](?:[\s\S]*?["/]#(?P=marks)|[\s\S]*+)'),
    *string('"""', lines=True),
    ("string", r'"(?:[^"\\\n]++|\\\((?:[^()"\n]++|"[^"\n]*+"|\([^()\n]*+\))*+\)|\\[^(\n])*+"'),
    ("other", '".*'),
)
TOML = Scanner(
    ("comment", "#.*"),
    ("string", r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'),
    *between("string", "'''", "'{3,5}"),
    *string('"'),
    ("string", r"'[^'\n]*+'?"),
)
_AFTER_INDICATOR = r"(?:(?<![^\n\[{,].)|(?<=[-:,\[{? ] .))"
YAML = Scanner(
    HASH,
    # A block scalar is as deep as its first line.
    ("string", r"[|>](?<!\S.)[-+\d]{0,2}(?:[ \t]++#.*|[ \t]*+)(?:\n *+(?=\n))*+"
               r"\n(?P<indent> ++).*(?:\n(?P=indent).*|\n *+(?=\n))*+"),
    ("string", rf'"{_AFTER_INDICATOR}(?:[^"\\]++|\\[\s\S])*+"?'),
    ("string", rf"'{_AFTER_INDICATOR}(?:[^']++|'')*+'?"),
    ("other", r"[&!](?<!\S.)\S++ (?=[\"'])(?:\"(?:[^\"\\]++|\\[\s\S])*+\"?|'(?:[^']++|'')*+'?)"),
    ("string", r": ++(?=[^\W\d])(?:[^\s:]++|:(?!\s)| ++(?![#\n]))*+(?<![,\]}])(?= *+(?:#|\n|\Z))"),
)  # fmt: skip
XML = Scanner(*between("comment", "<!--", "-->"), *between("other", r"<!\[CDATA\[", r"\]\]>"))

_JS = "(comment) @comment [(string) (template_string)] @string (regex) @other"
_JSX = f"{_JS} (jsx_element) @element"
_RUBY = (
    "(comment) @comment [(string) (heredoc_body) (string_array) (subshell)] @string"
    " [(regex) (uninterpreted)] @other"
)
_SHELL = "(comment) @comment [(string) (raw_string) (ansi_c_string) (heredoc_body)] @string"

# A language's names, as in a shebang or a notebook, and then the endings or names of its files.
LANGUAGES: dict[str, Lexer] = {
    "bash sh dash ksh ash zsh: .sh .bash .ksh .zsh .bats pkgbuild": Grammar("bash", _SHELL),
    "c c++ cpp: .c .h .cc .hh .cpp .hpp .cxx .hxx .c++ .h++ .cu .cuh .ino .mm .tpp": C,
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
    "javascript node: .js .jsx .mjs .cjs": Grammar("javascript", _JSX),
    "json: .json .jsonc .json5 .proto": Scanner(LINE, *BLOCK, *STRINGS),
    "julia: .jl": JULIA,
    "kotlin: .kt .kts": Scanner(LINE, NESTED, *RAW_TRIPLE, *string('"', hole=HOLE), CHARACTER),
    "lua: .lua": LUA,
    "make: .mk .mak makefile gnumakefile makefile.am makefile.in": MAKE,
    "perl: .pm": lex_perl,
    "php: .php": PHP,
    "python uv cython: .py .pyi .pyw .pyx .pxd .pxi .bzl": lex_python,
    "r rscript: .r": Scanner(("comment", "#.*"), *R_STRINGS),
    "ruby: .rb .rake .gemspec gemfile rakefile": Grammar("ruby", _RUBY),
    "rust: .rs": RUST,
    "scala: .scala .sbt": Scanner(LINE, NESTED, *RAW_TRIPLE, *string('"'), CHARACTER),
    "scss less: .scss .less": Scanner(LINE, *BLOCK, URL, *STRINGS),
    "settings:": Scanner(HASH, ("string", r'="(?:[^"\\]|\\[\s\S])*+"?'), *SAME_LINE),
    "sql: .sql": SQL,
    "swift: .swift": SWIFT,
    "toml: .toml pipfile": TOML,
    "tsx: .tsx": Grammar("typescript", _JSX, "language_tsx"),
    "typescript deno bun: .ts .mts .cts": Grammar("typescript", _JS, "language_typescript"),
    "xml: .xml .svg .xsd .xsl .xslt .plist .csproj": XML,
    "yaml: .yaml .yml": YAML,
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
    language = pygments_for_file(name, sample)
    return lexer_named(language) if language else None
