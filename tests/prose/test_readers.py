"""In each sample, every `prose` must be read and no `zzz` may be."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likelier.prose import choose_reader

MARKDOWN = [
    "---\ntitle: Some prose\nslug: zzz\n---\n\n# Some prose\n",
    "+++\nlayout = 'zzz'\n+++\nprose\n",
    "prose\n\n```sh\nzzz\n\nzzz\n```\n\nprose\n",
    "````\n```\nzzz\n```\n````\nprose\n",
    "```js\nexport const a = zzz\n```\nprose\n\n```\nzzz\n```\n",
    "prose\n\n    zzz zzz\n\nprose\n",
    "- prose\n\n    prose in the item\n\n      zzz\n\n> prose\n> ~~~\n> zzz\n> ~~~\n",
    "prose `zzz\nzzz` and ``zzz ` zzz`` and `a`zzz prose\n",
    '[prose](zzz "zzz zzz") ![prose](zzz_(zzz).png) <https://zzz.org> prose\n',
    "[prose][zzz], [zzz] and [zzz][], but [prose] is no link.\n\n[zzz]: https://a.org 'zzz'\n",
    "prose[^zzz]\n\n[^zzz]: More prose here.\n",
    "| prose | `zzz` |\n|---|---|\n| zzz`a` | prose |\n",
    '<div class="zzz">\nprose <code>zzz</code>\n</div>\n\n',
    "<!-- zzz\n\nzzz -->\nprose <kbd>zzz</kbd>\n",
    "prose $zzz + 1$ and {{ zzz }} {% zzz %}\n\n$$\nzzz\n\nzzz\n$$\n",
    "## prose {#zzz}\n\n[[zzz]] :zzz: and _prose_ or __more prose__\n",
    "import zzz from './a'\n\n::: zzz\n\n>>> zzz\nzzz\n\nprose\n",
]
REST = [
    "prose\n=====\n\nprose\n~~~~~\n\nprose::\n\n    zzz\n\n    zzz\n\nprose\n",
    "prose::\n\n> zzz\n> zzz\n\nprose\n",
    ".. code-block:: zzz\n   :caption: zzz\n\n   zzz\n\nprose\n\n.. toctree::\n\n   zzz\n",
    ".. note:: prose\n   :class: zzz\n\n   prose\n\n   .. math:: zzz\n\n   prose\n",
    ".. function:: zzz(zzz)\n\n   prose\n\n   :param zzz: prose\n   :type zzz: zzz\n",
    ".. _zzz:\n\n.. |zzz| replace:: zzz\n\n.. zzz\n   zzz\n\n.. [1] prose\n",
    "prose :func:`zzz`, ``zzz``, `zzz zzz`_, zzz_, |zzz| and [zzz]_ prose\n",
    "prose\n\n>>> zzz\n... zzz\nzzz\n\nprose\n\n    A quotation in prose.\n",
]
HTML = [
    "<!DOCTYPE zzz><title>prose</title><p title='zzz > zzz'\n id=zzz>prose</p>",
    "<script>if (a<b) zzz('<script>')</script>prose<style>zzz {}</style><!-- zzz -->",
    "<pre><b>zzz</b></pre><P>prose <CODE>zzz</CODE> <b>prose</b><textarea>zzz</textarea>",
    "<b>a</b>zzz zzz&eacute; prose&nbsp;prose<br>prose {{ zzz }} <?php zzz ?>",
    '<html lang="en-GB"><div lang="fr"><div>zzz</div>zzz</div>prose <i translate="no">zzz</i>',
    '<span class="command"><strong>zzz</strong></span> <span class="commander">prose</span>',
]
PYTHON = [
    '#!/usr/bin/env zzz\n# -*- coding: zzz -*-\n"""Some prose."""\nzzz = "# zzz"  # more prose\n',
    'run(\n    """zzz zzz"""\n)\na = (\n    "zzz"\n)\nb = """\nzzz\n"""\nf"""zzz"""\n# my prose',
    'def zzz(): "Some prose."\nclass A:\n    r"""Some prose \\zzz."""\n',
    "a = 1  # some prose  # noqa: zzz\nb = 2  # type: zzz\n# pylint: disable=zzz\n",
    "# zzz = load(a)\n# for zzz in b:\n#     zzz\n# print(zzz)\n# import zzz\n# return zzz\n",
    "# if the prose is long then we stop:\n# return the prose\n# for more prose, see above;\n",
    '"""Some prose.\n\n>>> zzz\nzzz\n\nMore prose::\n\n    zzz\n\n```\nzzz\n```\n"""\n',
    '"""\nArgs:\n    zzz (zzz): Some prose.\n    *zzz: More prose.\n\nExample:\n    zzz zzz\n"""\n',
    '"""\nParameters\n----------\nzzz : zzz\n  The prose.\nzzz\n  The prose.\n"""\n',
    '"""Some prose.\n\n:param zzz: More prose.\n:rtype: zzz\n"""\n',
    '"""Call zzz(zzz) with "zzz", zzz=zzz, {zzz} or <zzz> in prose.\n\n    zzz zzz\n"""\n',
    "a = [\n    0x89,  # zzz    %esi,%eax\n    0x53,  # zzz %rbx\n]  # some prose\n",
    "# Author: Zzz zzz\n\n# TODO(zzz): some prose\n",
    '# some prose\na = """never closed\n# zzz zzz\n',
]
OTHERS = [
    ("a.c", '#include <zzz.h>\n/* some prose\n * more prose */\n#if 0\nzzz zzz\n#endif\n"// zzz"'),
    ("a.js", "// eslint-disable-next-line zzz\n// some prose\n`// zzz`;\n// zzz(a);\n"),
    (
        "a.ts",
        "/**\n * A prose {@link zzz}.\n * @param {zzz} zzz - prose\n * @example\n * zzz\n */",
    ),
    ("A.java", "/** Some prose.\n * <pre>\n * zzz zzz\n * </pre>\n * More prose. */ class zzz {}"),
    ("a.rs", "/// Some prose.\n///\n/// ```\n/// zzz zzz\n/// ```\n//! More prose.\nfn zzz() {}\n"),
    (
        "a.go",
        "//go:generate zzz\n\n// Some prose.\n//\n//\tzzz zzz\na()\n// Output:\n// zzz",
    ),
    ("a.sh", "#!/bin/zzz\n# some prose\necho ${#zzz} a#zzz '# zzz'\ncat <<A\n# zzz\nA\n"),
    ("a.yaml", "# some prose\n# name: zzz\nzzz: zzz zzz  # more prose\nb: |\n  # zzz\n"),
    ("a.toml", '# some prose\nzzz = "zzz # zzz"\n'),
    ("a.sql", "-- some prose\nSELECT zzz FROM a WHERE b = '-- zzz';\n"),
    ("a.rb", "# some prose\nputs 'zzz'\n"),
    ("a.ex", 'defmodule A do\n  @doc """\n  Some prose.\n  """\n  def a, do: "zzz"\nend\n'),
    ("a.json", '{"zzz": "zzz zzz"}'),
    ("Makefile", "# some prose\nzzz:\n\tzzz zzz\n"),
    ("requirements-dev.txt", "zzz\n# some prose\n"),
    ("script", "#!/usr/bin/env python3\nzzz = 1  # some prose\n"),
    ("README", "This is some prose.\n"),
    ("a.txt", "prose\n\n    prose\n\n>>> zzz\nzzz\n\n$ ls zzz\n\nprose\n"),
]
SAMPLES = [
    *(("a.md", text) for text in MARKDOWN),
    *(("a.rst", text) for text in REST),
    *(("a.html", text) for text in HTML),
    *(("a.py", text) for text in PYTHON),
    *OTHERS,
]


def mask_of(name, text):
    return choose_reader(name, text, guess=False).read(text).mask


@pytest.mark.parametrize(("name", "text"), SAMPLES)
def test_prose_is_read_and_nothing_else(name, text):
    mask = mask_of(name, text)
    assert "zzz" not in mask
    assert len(re.findall(r"\bprose\b", mask)) == text.count("prose")


@pytest.mark.parametrize("name", ["run.xyz", "config"])
def test_a_file_of_unknown_type_is_not_guessed_to_be_prose(name):
    assert choose_reader(name, "set a=1\nzzz --b $c\n", guess=True) is None


@pytest.mark.parametrize("stray", ["", " ", "\t", "  "])
def test_wrapped_lines_are_one_sentence(stray):
    text = f"This line is long enough that somebody wrapped it at the{stray}\nedge.\nShort\nlines\n"
    assert mask_of("a.txt", text) == text.replace("\nedge", " edge")


PIECES = sorted({piece for _, text in SAMPLES for piece in re.findall(r"\w+|\s+|[^\w\s]+", text)})


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, "\0", "\x0c", "\u2028", "\udc80", "é"]), max_size=30))
def test_every_letter_of_a_mask_is_in_its_place(pieces):
    text = "".join(pieces)
    for name in ("a.md", "a.rst", "a.html", "a.py", "a.txt", "a.c", "a.sh", "Makefile"):
        pairs = zip(mask_of(name, text), text, strict=True)
        assert all(kept == original for kept, original in pairs if kept.isalpha())


def test_an_environment_whose_name_is_still_to_be_typed_is_read():
    assert mask_of("a.tex", "\\begin{}\nSome prose.\n\\end{}\n").split() == ["Some", "prose."]
