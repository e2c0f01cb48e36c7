import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likelier.checker.rules import code, english
from likelier.spelling.kernel.distance import is_one_slip
from likelier.spelling.kernel.name_parts import PartIndex
from likelier.spelling.kernel.names import find_parts
from likelier.spelling.kernel.runs import sentences, small_slips


@pytest.fixture
def found(likelier, write):
    write(".git/HEAD", "")

    def run(path=".", **files):
        for name, text in files.items():
            write(name.replace("_", "."), text)
        findings = json.loads(likelier("check", "--format=json", path).stdout)
        assert not any(finding["correction"] for finding in findings)
        return [finding["word"] for finding in findings]

    return run


def test_all_that_is_not_prose_is_read(found):
    assert found(
        a_md="Call `get_enviroment` first.\n\n```js\nmaxLenght = 1 // we recieve it here\n```\n",
        b_py="# See parseArguemnts for more.\nlog('The file was not writen to disk')\n",
        c_q1="{connection_timout: 3}\n",
    ) == ["enviroment", "Lenght", "recieve", "Arguemnts", "writen", "timout"]


def test_a_project_shows_a_typo_that_no_list_has(found, write):
    write("use.py", "value = zorblatix_count + 1\nother = zorbaltix_count + 2\n")
    assert found() == []
    for n in range(8):
        write(f"{n}.py", f"zorblatix_count = load_zorblatix(zorblatix, {n})\n" * 5)
    assert found() == found("use.py") == ["zorbaltix"]
    for n in range(8):
        write(f"also{n}.py", f"zorbaltix = {n}\n" * 9)
    assert found() == []


@pytest.mark.parametrize(
    ("name", "text", "definition"),
    [
        (
            "a_py",
            "from lib import (\n recieve_data\n)\nrecieve_data()\n",
            "def recieve_data(): 1",
        ),
        ("a_py", "import lib\nlib.net.recieve_data()\n", "recieve_data = 1"),
        ("a_js", "import { recieveData } from 'lib'\nrecieveData()\n", "function recieveData() {}"),
        ("a_rs", "use lib::net::{recieve_data};\n", "fn recieve_data() {}"),
    ],
)
def test_a_dependency_spells_its_own_names(found, name, text, definition):
    assert found(**{name: text}) == []
    assert set(found(**{"b" + name[1:]: definition})) == {"recieve"}


def test_what_is_meant_is_left(found):
    assert not found(
        a_c="void *p = xmalloc(nbytes); float r = sqrtf(strtod(argv[1], &endp)); // see `ioctl`",
        b_md="Fix the typo `recieve_data`. See <https://a.org/recieve> or `ann@recieve.org`.",
        c_py='pattern = r"[Rr]esponse\\nreceive"; key = "aGVsbG9recieve3dGh1Zx9Q2b7R"\n'
        "for index in items if index not in seen else rest: doesnt_exist()\n",
    )


def test_sentences_are_found_in_strings_and_after_marks():
    text = 'x = f("no such file\\nTry it again.") if a is not b else "c"  # this is the end\n'
    found = [text[start:end] for start, end in sentences([text], [" " * len(text)])[0]]
    assert found == ["no such file", "Try it again.", "this is the end"]
    assert sentences([text], [text]) == [[]]


WORDS = st.text("abc", min_size=2, max_size=4)


@given(st.lists(st.lists(WORDS)), WORDS)
def test_the_index_counts_as_python_does(texts, word):
    index = PartIndex(english.search())
    index.add(gone := "abc_ab cab")
    for words in texts:
        index.add(" ".join(words))
    index.add(gone, -1)
    counts = Counter(each for words in texts for each in words)
    assert index.use(word) == (counts[word], sum(word in words for words in texts), 0)
    assert index.near(word) == {
        w: n for w, n in counts.items() if w != word and is_one_slip(word, w)
    }


@given(st.lists(st.sampled_from([*"_ \\%@1é\n", "qx", "Qxz", "QX", "fB", "://", "'t"])))
def test_a_part_is_found_as_often_as_it_is_counted(pieces):
    index, text = PartIndex(english.search()), "".join(pieces)
    unknown, _ = index.add(text)
    for parts in (unknown, unknown[:1], unknown[-1:]):
        found = Counter(text[start:end].lower() for start, end in find_parts(text, parts))
        assert found == {part: index.use(part)[0] for part in parts}


def test_the_index_grows():
    index, letters = PartIndex(english.search()), "abcdefghijklmnopqrstuvwxyz"
    parts = [f"qx{a}{b}{c}" for a in letters for b in letters for c in letters]
    assert index.add("_".join(parts))[0] == parts
    assert index.use("qxabc") == (1, 1, 1) and index.pair_times("qxabc", "qxabd") == 1


@given(st.text("aAbn 1th'\"\\#\n:/é(\ufffc"))
def test_any_text_gives_spans_inside_it(text):
    spans = [
        *find_parts(text, re.findall("[a-z]+", text)),
        *sentences([text], [" " * len(text)])[0],
    ]
    spans += ((start, end) for _, start, _, _, end in small_slips(text))
    assert all(0 <= start < end <= len(text) for start, end in spans)


@given(st.integers(0, 9), st.integers(3, 9))
def test_a_sample_of_a_mask_rules_out_code_and_never_prose(start, length):
    part = "abcdefghi"[:length]
    mask = " " * start + part + " " * 20
    assert code.may_be_prose(mask[:: code.STRIDE], start, part)
    assert length < code.STRIDE or not code.may_be_prose(mask[:: code.STRIDE], start + 10, part)


def test_a_large_table_is_not_read_as_text(likelier, write):
    result = likelier("check", str(write("a.csv", "id,note\n" + "1,definately late\n" * 200_000)))
    assert result.exit_code == 2 and "--column" in result.stderr


def test_a_term_in_a_string_needs_more_than_a_likely_word(found):
    text = 'log("Put the file in the astroid directory")\n' + "astroid.parse(astroid_node)\n" * 30
    assert found(a_py=text, b_py='fail("we dont have the file")') == ["dont"]
