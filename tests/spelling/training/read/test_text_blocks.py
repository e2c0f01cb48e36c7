"""The blocks of a text file count up to the whole, whatever is open where it might be cut."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likelier import LikelierError
from likelier.io import blocks
from likelier.spelling.training.read import corpus
from likelier.spelling.training.read.counting import Counts

PARTS = ["the cat ", "Bär sat. ", "Ċat", "\n", "\n", "\n", "\r\n", "\r", "```\n", "half-\n", " "]
PARTS += ["<pre>", "</pre>", "\n>>> x", "likelier:off ", "likelier:on ", "\ufeff", "`"]


@pytest.fixture(scope="module")
def file_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")

    def write(data, encoding=None, name="text.txt"):
        (folder / name).write_bytes(data)
        return corpus.find_corpus([folder / name], encoding)[0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", 1)
        patch.setattr(blocks, "RUN_BYTES", 1)
        patch.setattr(corpus, "LARGEST_PARSED", 30)
        yield write


def plain(counts):
    arrays = *counts[1:4], *counts.bigrams, *counts.trigrams
    return counts.words, [array.tolist() for array in arrays]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PARTS), min_size=10, max_size=30).map("".join),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"]),
)
def test_blocks_have_the_counts_of_the_whole(file_of, text, encoding):
    file = file_of(text.encode(encoding), encoding)
    apart = Counts.merged([corpus.count_files([part]) for part in file.parts()])
    assert plain(apart) == plain(corpus.count_files([file]))


def test_a_cut_waits_for_the_end_of_a_fence(file_of):
    parts = file_of("\ufeff```\nno words\nin here\n```\nThe cat\nsat".encode()).parts()
    texts = ["```\nno words\nin here\n```\n", "The cat\n", "sat"]
    assert ["".join(part.prose()) for part in parts] == texts


def test_markup_that_is_parsed_stays_whole(file_of):
    file = file_of("猫猫猫猫\n".encode() * 5, name="text.md")
    assert file.parts() == [file]


def test_a_wrong_encoding_is_refused_as_on_one_machine(file_of):
    with pytest.raises(LikelierError, match="not valid utf-8 throughout"):
        file_of("café au lait\n".encode("cp1252") * 20, "utf-8").parts()
