"""Blocks from which documents of each format are put together at random.

PP marks a word of prose, and CC a word that must not change. Blank lines go between the blocks.
"""

MARKDOWN = [
    "# The PP {#CC}",
    "The PP\n===",
    "A *PP*, a __PP__ and ~~PP~~ é 🚀 with `CC` and ``a ` CC``, __init__ and **CC**.py.",
    'A [PP](CC "CC") and ![PP](<CC CC>), <https://CC.org> and [the PP][CC].\n\n[CC]: /CC',
    "> The [CC\n> guide] and PP\n> ```\n> CC\n> ```\n\n[CC guide]: /a",
    "- The PP\n\n      CC\n\n  1. [ ] PP\n     ~~~CC\n     CC\n     ~~~\n\nEnd.",
    "Run:\n\n    CC CC",
    "````\n```\nCC\n\nCC\n````",
    "| PP | b |\n|---|---|\n| `CC` | PP \\| a |",
    "<div id='CC'>\n<script>\na\n\nCC = 1\n\n    </script>\n</div>\n\nThe PP.",
    "<details><summary>PP</summary>\n\nThe PP <kbd>CC</kbd> <!-- CC -->\n\n</details>",
    "The PP of $2 CC$ and $ CC + 1 $ and \\(CC \\), for $5 or PP $6.\n\n$$\nCC\n\nCC\n$$",
    "\\begin{align*}\nCC\n\nCC\n\\end{align*}",
    "{% highlight CC %}\nCC\n{% endhighlight %}\n\nThe {{ CC }} PP {{< ref CC >}}.",
    "A `$$` PP, and a `\\begin{a}` PP.",
    "The <var> tag and PP.",
]
# CommonMark takes the bodies of these for code.
ADMONITIONS = [
    '!!! CC "The PP"\n\n    The PP\n\n    ???+ CC\n        The PP\n\n            CC\n\nEnd.',
    '=== "Tab"\n\n    The PP\n    ```\n    CC\n    ```\n\nEnd.',
    ":::tip The PP\nThe PP\n:::\n\n::: CC.CC",
    "````{note}\n:class: CC\nThe PP `CC`\n```\nCC\n```\n````",
]
MDX = [
    "import {\n  CC,\n\n  CC } from 'CC'",
    "export const a = [\n\n  CC\n]",
    "# The PP {CC ? '}' : CC} and `{` PP",
    "<Tabs\n  CC\n  a={{ b: () => CC > 1 }}>\n    <Tab>\n\n    The PP [PP](CC)\n\n"
    "    ```\n    CC\n    ```\n    </Tab>\n</Tabs>",
    "{/* CC\n\nCC */}",
    "- The PP\n  - The PP <code>CC</code>",
]
REST = [
    "The PP\n==========================",
    "The PP, ``CC``, :code:`CC`, `CC <https://CC.org>`__ and **A**\\ CC PP.",
    "The PP::\n\n    CC\n\nThe PP\n\n::\n\n  CC",
    "..\n   CC\n\n.. CC\n   CC",
    "- The PP::\n\n    CC\n\n  The PP\n- .. code:: text\n\n     CC\n\n  The PP\n- >>> CC\n  CC",
    "1. The PP\n2. ::\n\n      CC\n\n#. The PP",
    ".. note:: The PP::\n\n      CC\n\n   The PP",
    ".. tip:: .. math:: CC",
    ":Field: .. code::\n\n     CC\n\nEnd.",
    "- +------------+\n  | CC |\n  +------------+",
    "========== ==\nCC b\n========== ==",
    "界 CC\n=============",
]
HTML = [
    "<p title='CC > CC' CC>The PP <b>PP</b> <big>A</big>CC <my-cap>A</my-cap>CC&eacute; PP</p>",
    "<script>a<b\n\nCC</script><style>CC {}</style><!-- CC -->",
    "<pre><i>CC</i></pre> PP <code>CC</code><textarea>CC</textarea>",
    "<select><option>CC<option value=a>The PP</select>",
    "<div lang=fr><div>CC</div>CC</div><ul><li>PP<li translate=no>CC</li></ul>",
]
LATEX = [
    "In \\mathit{a} [0, 1)\n\nThe PP \\usepackage[a,\n\nCC ]{a}",
    "\\section[CC]{The PP}\\label{CC} A \\emph{PP \\textbf{PP}} in~\\cite[CC]{CC} and ``PP''.",
    "\\newcommand{\\CC}[1]{CC #1}\n\\def\\CC#1{CC}\n\\usepackage[CC]{CC}",
    "The $CC \\$ CC$ and \\(CC\\) PP \\[ CC \\] $$CC$$ \\verb+CC+ \\texttt{CC} \\url{a%CC} PP",
    "\\begin{verbatim}\nCC } % \n\\end{verbatim}\n\\begin{align*}CC\\end{align*}",
    "\\begin{itemize}\\item The PP \\item \\href{CC}{PP}\\footnote{The PP} \\end{itemize}",
    "\\begin{tabular}{CC} PP & \\multicolumn{2}{CC}{PP} \\\\ \\end{tabular}",
    'A \\"CC and a\\-CC, {\\em PP} at 5\\% PP \\unknown{CC}{CC} % the PP\n% \\a CC',
]
ASCIIDOC = [
    "[[CC]]\n== The PP\n:CC: a \\\n  CC",
    "The *PP*, _PP_, `CC`, +CC+, {CC}, <<CC>>, <<CC,the PP>>, stem:[CC] and **A**CC.",
    "See https://CC.org[the PP] or xref:CC.adoc[PP], kbd:[CC].footnote:[The PP]",
    ".The PP\n[source,CC]\n----\nCC\n\nCC\n----\n....\nCC\n....",
    "[source]\nCC\nCC\n\n CC\n CC\n\n////\nCC\n////\n// CC",
    "NOTE: The PP\n\n[TIP]\n====\n* The PP\n  ** PP\n====\ninclude::CC[]",
    "|===\n|PP |`CC` m|CC\n|===\n\n[stem]\n++++\nCC\n++++",
]
ORG = [
    "#+TITLE: The PP\n#+OPTIONS: CC\n# CC",
    "* TODO [#A] The PP :CC:\n:PROPERTIES:\n:ID: CC\n:END:",
    "The /PP/, *PP*, _PP_, =CC CC=, ~CC~, [[CC]], [[CC][the PP]], src_sh{a CC} and $CC + 1$.",
    "#+begin_src CC\nCC\n\nCC\n#+END_SRC\n\n#+RESULTS:\n| CC |\n\n: CC",
    "#+begin_quote\nThe PP\n#+end_quote\n- [X] PP :: PP\n| PP | =CC= |",
    "\\begin{equation}\nCC\n\\end{equation}",
]
TYPST = [
    '#set text(CC: "CC ) [")\n#let f(CC) = {\n  CC\n  [The PP]\n}\n#import "CC": CC',
    "= The PP <CC>\n- *PP* and _PP_, `CC`, $CC + 1$, @CC, https://a.org/CC and \\# PP",
    '#figure(image("CC"), caption: [The PP #CC.CC(CC)]) PP #link("CC")[PP] #CC; PP',
    "```CC\nCC\n```\n/* CC /* CC */ CC */ // the PP",
    "#if CC [The PP] else { CC }\nThe #strong[A]CC PP",
]
COMPONENT = [
    "<script>\n// the PP\nlet CC = '</p> CC'\n</script>",
    '<p a={b => CC > 1} :c="CC">The PP {CC ? "}" : CC} {{ CC }} PP</p>',
    "{#each CC as CC}The PP{/each}<style>CC { a: CC }</style><!-- CC { -->",
    '<template lang="pug">\nCC\n</template>',
]
COMMIT = ["Fix the PP\n\nThe PP of `CC`:\n\n    CC CC", "Signed-off-by: CC\n# CC", "- the PP"]
PYTHON = [
    'def f(a):\n    """The PP.\n\n    >>> CC\n    """\n    return "# CC"  # the PP',
    'a = (\n    "CC"\n)\nb = """\n# CC\n"""\nc = \\\n    "CC"\nf"""CC"""',
    "class A: 'The PP.'",
    "a = f'{b[\"#\"]} # CC'  # type: CC\nb = r'\\' # CC'\nc = b'CC'",
    'f(a,  # the ) PP\n  """CC"""\n)',
]
PERL = [
    "# the PP\nmy $a = <<A;\n# CC\nA\n$a =~ s/#CC/CC/; my $n = $#a;  # the PP",
    "=head1 The PP\n\nThe PP C<CC> and L<CC|CC>, B<a PP>.\n\n  CC CC\n\n=for CC CC\n\n=cut",
    "=begin CC\n\nCC\n\n=end CC\n\n=cut",
]
C_LIKE = ["// the PP", "/* the PP\n * and PP */", 'f("// CC \\" /* CC */");']
JSX = [
    *C_LIKE,
    "a = `\n// CC ${`/* CC */`}`; b = /[/]\\/* CC/; c = d / e; // the PP",
    'a = <p b="CC">The PP // it\'s PP {CC} <code>CC</code> <b>A</b>CC CC&eacute;'
    " {/* the PP */}</p>;",
]
FORMATS = {
    "a.md": MARKDOWN,
    "b.md": MARKDOWN + ADMONITIONS,
    "a.mdx": MDX,
    "a.rst": REST,
    "a.html": HTML,
    "a.tex": LATEX,
    "a.adoc": ASCIIDOC,
    "a.org": ORG,
    "a.typ": TYPST,
    "a.svelte": COMPONENT,
    "a.vue": COMPONENT,
    "COMMIT_EDITMSG": COMMIT,
    "a.py": PYTHON,
    "a.pm": PERL,
    "a.jsx": JSX,
    "a.tsx": JSX,
    "a.ts": [*C_LIKE, "a = <T>b; // the PP"],
    "a.cpp": [*C_LIKE, '#define A "// CC"', 'R"a(\n)"\n// CC\n)a" \'"\' 1\'0; // the PP'],
    "a.c": [*C_LIKE, "#if 0\n#if A\n#else\n#endif\n// CC\n#endif", "#include <a//CC>"],
    "a.cs": [*C_LIKE, '@"\\" + @"\n// CC"', '$"{a("// CC")}" + """\n// CC\n"""'],
    "a.go": [
        *C_LIKE,
        "`\n// CC`",
        '// CC CC\nimport "C"',
        "//export CC",
        "\t// Output: CC\n\t// CC",
    ],
    "a.java": [*C_LIKE, '"""\n// CC " \n"""'],
    "a.kt": [*C_LIKE, '"${a("// CC")}" """\n// CC\\"""'],
    "a.rs": [*C_LIKE, 'r#""\n// CC"#; &\'a b; \'"\'; // the PP', '"\n// CC" /* a /* b */ " */'],
    "a.swift": [*C_LIKE, '"\\(a("// CC"))" #"" // CC"#'],
    "a.php": [f"<?php {block}\n?> // CC" for block in (*C_LIKE, "<<<A\n# CC\nA;")],
    "a.scss": [*C_LIKE, "a: url(//CC.org/CC);"],
    "a.tf": [*C_LIKE, 'a = <<-A\n  # CC\n  A\nb = "${c("# CC")}" # the PP'],
    "a.sh": ["# the PP", "cat <<'A'\n# CC\nA", "echo ${#CC} a#CC \"$(a '# CC')\" # the PP"],
    "a.rb": ["# the PP", "a = <<~A\n  # CC\nA", 'a = %w[# CC] + "#{CC} # CC" # the PP'],
    "a.ex": ['@doc ~S"""\nThe PP\n"""', '~r/# CC/; ?#; "#{a("# CC")}" # the PP'],
    "a.jl": ['a\n\n"""\nThe PP\n"""\nf(a\') = "# CC" #= the PP =#'],
    "a.lua": ["--[[ the PP\n]]", "a = [=[\n-- CC ]] ]=] -- the PP"],
    "a.hs": ["{- the {- a -} PP -}", "{-# INLINE CC #-}", 'a\' --> CC "-- CC" -- the PP'],
    "a.sql": ["-- the PP", "/*+ CC CC */ 'it''s -- CC'", "-- name: CC :many"],
    "a.yaml": [
        "# the PP",
        "- a: |\n    # CC\n\n    # CC\n  b: it's CC#CC # the PP",
        '- "CC\n  # CC"\n- !!str \'a # CC\'\n- {a: "# CC"} # the PP',
        "- a: >- # a\n   # CC\n# the PP",
    ],
    "a.toml": ["[[a]]\nb = '''\n# CC\n''' # the PP", '[[c]]\nd = "\\" # CC" # the PP'],
    "a.ini": ["; the PP", "a = b ; CC # CC"],
    "a.xml": ["<!-- the PP -->", "<![CDATA[ <!-- CC --> ]]>"],
    "Dockerfile": ["# the PP", "RUN <<-'A'\n# CC\n\tA", "ENV a b # CC"],
    "Makefile": ["# the PP", "define A\n# CC\nendef", "a:\n\techo '# CC' \\# CC"],
    "CMakeLists.txt": ["# the PP", 'a("\n# CC" [[\n# CC]])'],
    ".env": ["# the PP", 'a="\n# CC"', 'b"\n# the PP'],
    "a.erl": ["% the PP", 'a() -> "% CC".'],
    "a.r": ["# the PP", 'a <- "# CC"'],
}
