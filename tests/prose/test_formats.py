"""Typos are planted all over random documents, and every one that a reader shows is fixed.

Only those in prose may change, and an independent parser must find the same structure.
"""

import ast
import json
import random
import re
import tomllib
from html.parser import HTMLParser
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
import yaml
from docutils import nodes
from docutils.core import publish_doctree
from markdown_it import MarkdownIt
from prose.documents import ADMONITIONS, FORMATS, MARKDOWN, PYTHON
from pylatexenc import latexwalker

from likelier.checker.document import Document
from likelier.checker.typos import edits_of, locate_typos
from likelier.io.decoding import UTF_8
from likelier.prose import choose_reader
from likelier.prose.source import lexers
from likelier.spelling import Finding

# Each correction changes the length, which is what breaks a table or a title.
IN_PROSE, IN_CODE = "untill", "occurrred"
CORRECTIONS = {IN_PROSE: "until", IN_CODE: "occurred's so"}
DISPUTED = ("a.cs", ".env")  # their second readers lose their way, and so would withhold fixes
SEEDS = range(12)


def planted(blocks, seed):
    chosen = [*blocks, *random.Random(seed).choices(blocks, k=3)]
    random.Random(seed).shuffle(chosen)
    return ("\n\n".join(chosen) + "\n").replace("PP", IN_PROSE).replace("CC", IN_CODE)


def fixed(name, text, corrections=CORRECTIONS):
    """What a corrector with no doubts would write. Like the real one, it takes only whole words."""
    mask, guards = choose_reader(name, text, guess=False).read(text)
    assert len(mask) == len(text)
    guards = [guard for guard in guards if not (guard.veto and name in DISPUTED)]
    findings = [
        ("misspelling", Finding(*m.span(1), m[1], [], 1.0, corrections[m[1]]))
        for m in re.finditer(
            rf"""(?<!\S)["(\[*]*({"|".join(corrections)})[.,:")\]*]*(?!\S)""", mask
        )
    ]
    document = Document(Path(name), text, UTF_8)
    return document.edited(edits_of(locate_typos(document, findings, guards, ()))).decode()


def markdown_structure(text):
    def shape(token):
        content = None if token.type in ("text", "inline", "image", "html_block") else token.content
        return token.type, content, token.attrs, token.info, [*map(shape, token.children or ())]

    return [*map(shape, MarkdownIt("commonmark").enable("table").parse(text))]


def rest_structure(text):
    settings = {"report_level": 5, "syntax_highlight": "none"}
    tree = publish_doctree(text, settings_overrides=settings)
    fixed_text = nodes.FixedTextElement | nodes.literal | nodes.reference
    return [
        (node.tagname, isinstance(node, fixed_text) and node.astext())
        for node in tree.findall(nodes.Element)
    ]


def html_structure(text):
    events = []
    parser = HTMLParser()
    parser.handle_starttag = lambda *tag: events.append(tag)
    parser.handle_endtag = parser.handle_comment = events.append
    parser.handle_data = lambda data: events.append(parser.cdata_elem and data)
    parser.feed(text)
    return events


def latex_structure(text):
    def shape(node):
        if isinstance(node, latexwalker.LatexMathNode):
            return node.latex_verbatim()
        arguments = getattr(getattr(node, "nodeargd", None), "argnlist", None) or ()
        children = [*filter(None, arguments), *getattr(node, "nodelist", ())]
        return type(node), getattr(node, "macroname", None), [*map(shape, children)]

    return [*map(shape, latexwalker.LatexWalker(text).get_latex_nodes()[0])]


def python_structure(text):
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree)


JUDGES = {
    "a.md": markdown_structure,
    "a.rst": rest_structure,
    "a.html": html_structure,
    "a.tex": latex_structure,
    "a.py": python_structure,
    "a.yaml": yaml.safe_load,
    "a.toml": tomllib.loads,
}


@pytest.mark.parametrize("name", FORMATS)
def test_all_prose_is_fixed_and_nothing_else(name):
    for seed in SEEDS:
        text = planted(FORMATS[name], seed)
        result = fixed(name, text)
        assert result == text.replace(IN_PROSE, "until")
        if judge := JUDGES.get(name):
            assert judge(result) == judge(text)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_notebook_keeps_all_but_its_prose(seed):
    chance = random.Random(seed)
    output = nbformat.v4.new_output("stream", text=f"The {IN_CODE}\n")
    cells = [
        nbformat.v4.new_markdown_cell(planted(MARKDOWN + ADMONITIONS, seed)),
        nbformat.v4.new_code_cell(f"!ls # {IN_CODE}\n{planted(PYTHON, seed)}", outputs=[output]),
        nbformat.v4.new_code_cell(f"%%writefile a\n# the {IN_CODE}"),
        nbformat.v4.new_raw_cell(f"The {IN_CODE}", metadata={"source": f"the {IN_CODE}"}),
        nbformat.v4.new_markdown_cell(f'A "{IN_PROSE}"\tand é{IN_CODE} or {IN_CODE}’s'),
    ]
    chance.shuffle(cells)
    text = nbformat.writes(nbformat.v4.new_notebook(cells=cells), split_lines=seed % 2)
    text = json.dumps(json.loads(text), ensure_ascii=seed % 3, indent=chance.choice([None, 1]))
    result = fixed("a.ipynb", text)
    assert result == text.replace(IN_PROSE, "until")
    nbformat.validate(nbformat.reads(result, 4))


@pytest.mark.parametrize("style", [None, "'", '"', "|", ">"])
def test_front_matter_keeps_its_other_values(style):
    width = 1000 if style == '"' else 30  # there, a backslash would touch the last word of a line
    values = {"title": f"The {IN_PROSE} " * 9 + "end", "slug": IN_CODE, "a": {"title": IN_CODE}}
    fields = "".join(f"{key}: {yaml.dump([value], default_style=style, width=width)[2:]}"
                     for key, value in values.items() if key != "a")  # fmt: skip
    fields += yaml.dump({"a": values["a"]})
    result = fixed("a.md", f"---\n{fields}---\n")
    assert next(yaml.safe_load_all(result)) == values | {"title": "The until " * 9 + "end"}


@pytest.mark.parametrize(
    ("name", "text"), [("a.md", "---\ntitle: 'It dont'\n---\n"), ("a.py", "'It dont'\n")]
)
def test_no_apostrophe_goes_between_single_quotes(name, text):
    assert fixed(name, text, {"dont": "don't"}) == text
    assert fixed(name, text, {"dont": "does"}) == text.replace("dont", "does")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.js", "// the PP\na = `never closed\n// the CC\n"),
        ("a.sh", '# the PP\necho "never closed\n# the CC\n'),
        ("a.c", "// the PP\n/* never closed, the CC\n"),
        ("a.rs", '// the PP\n"never closed\n// the CC\n'),
        ("a.tex", "The PP \\unknown{ CC\n\nCC"),
        ("a.mdx", "The PP {a CC\n\nCC"),
        ("a.ipynb", '{"cells": [{"cell_type": "markdown", "source": "The CC"}'),
    ],
)
def test_what_does_not_parse_is_left_alone(name, text):
    text = text.replace("PP", IN_PROSE).replace("CC", IN_CODE)
    assert fixed(name, text) == text.replace(IN_PROSE, "until")


def test_a_text_that_pygments_is_too_slow_for_is_left_whole(monkeypatch):
    text = f"# the {IN_PROSE}\nx = 1\n" * 100
    assert IN_PROSE not in fixed("a.coffee", text)
    monkeypatch.setattr(lexers, "time", SimpleNamespace(thread_time=count(step=0.3).__next__))
    assert fixed("a.coffee", text) == text
