import pytest

from likelier.prose.source.languages import lexer_named

PLAIN = [
    "#!/usr/bin/env node\n// it's\nlet a = b / c / 2; /* d */",
    "x = /['\"/]\\//g.test(s) // one\nf(a/b, `${c / 2} // ${`${'}'}`}`)",
    "function f() { return /'/ } // two",
    'if (a < b && c<d) e = !/"/.test(f) // three',
    "for (;$<a.length && b++<c;) d = $ / 2 + e++/3 // four",
]
IN_DOUBT = [
    "if (a) /'/.test(b) // it's",
    "a = b // c,\n/ 2 + d / 3 // e",
    "a = b++ / 2 // c / d",
    "x = <p>It's // not a comment</p> // one is",
    "function f() { return <>// text</> }",
]


@pytest.mark.parametrize("text", PLAIN + IN_DOUBT)
def test_the_spans_are_those_of_the_parser(text):
    lexer = lexer_named("javascript")
    assert lexer(text) == list(lexer._parser(text))


@pytest.mark.parametrize("text", PLAIN)
def test_plain_code_needs_no_parser(text, monkeypatch):
    lexer = lexer_named("javascript")
    monkeypatch.setattr(lexer, "_parser", None)
    assert lexer(text)[-1].kind in ("comment", "string")
