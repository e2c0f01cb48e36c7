"""The tokenizer, the decoder, the segmenter and the masks, on hostile text."""

import re
from itertools import pairwise

import pytest

from likelier import Corrector
from likelier.prose import spans, streams
from likelier.spelling import CHANNELS
from likelier.spelling.kernel.tokens import split
from likelier.spelling.results import corrected


@pytest.fixture(scope="module")
def en():
    return Corrector.load("en")


@pytest.fixture(params=["en", "tiny"])
def model(request, tiny_path):
    return "en" if request.param == "en" else tiny_path


@pytest.fixture
def short_pieces(monkeypatch):
    """Limits so low that random text meets them all the time."""
    monkeypatch.setattr(streams, "PIECE", 64)
    monkeypatch.setattr(streams, "MARGIN", 32)


def chunked(chance, text):
    cuts = sorted(chance.choices(range(len(text) + 1), k=chance.choice([1, 5, len(text)])))
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def test_tokens_are_the_texts_own_words(rounds, noise):
    for chance in rounds(500):
        text, at = noise(chance, 60), 0
        for word in (token.removeprefix("^") for token in split(text) if token not in ("", ".")):
            assert word.split() == [word]
            at = text.index(word, at) + len(word)


@pytest.mark.parametrize("channel", CHANNELS)
def test_only_findings_change(rounds, noise, model, channel):
    corrector = Corrector.load(model, channel)
    for chance in rounds(60):
        text = noise(chance, chance.choice([5, 50, 400]))
        findings = corrector.check(text)
        assert all(a.end <= b.start for a, b in pairwise(findings))
        for start, end, word, suggestions, probability, _ in findings:
            assert text[start:end] == word and word.split() == word.split(" ", 1)
            assert 0 < sum(each.probability for each in suggestions) <= probability + 1e-6 < 1.01
        assert corrector.fix_many([text]) == [corrector.fix(text)] == [corrected(text, findings)]


@pytest.mark.parametrize("channel", CHANNELS)
def test_any_word_has_readings(rounds, noise, model, channel):
    plain = Corrector.load(model, channel)
    for chance in rounds(40):
        corrector = plain.with_words(noise(chance, chance.choice([0, 20])).split())
        words = [noise(chance, 2).strip() for _ in range(10)]
        for word, best in zip(words, corrector.correct_many(words), strict=True):
            rows = corrector.explain(word)
            assert rows[0].word == best
            total = sum(row.posterior for row in rows)
            assert 0 < total < 1 + 1e-9 if channel == "learned" else total == pytest.approx(1)


def test_a_stream_may_be_cut_anywhere(rounds, noise, en, short_pieces):
    for chance in rounds(200):
        text = noise(chance, 150).replace("\n", chance.choice("\n "))
        assert "".join(en.fix_stream(chunked(chance, text))) == en.fix(text)


def damaged(chance, text):
    """The text as it is, or with few spaces, or with many."""
    return chance.choice([text, text.replace(" ", ""), " ".join(text), text.replace("\n", "")])


def test_segmenting_changes_only_spaces(rounds, noise, model):
    plain = Corrector.load(model)
    for chance in rounds(10):
        corrector = plain.with_words(noise(chance, chance.choice([0, 20])).split())
        for _ in range(20):
            text = damaged(chance, noise(chance, chance.choice([5, 50, 400])))
            mended = corrector.segment(text)
            assert mended.replace(" ", "") == text.replace(" ", "")
            assert re.findall("^ +| +$|  +", mended) == re.findall("^ +| +$|  +", text)


def test_a_stream_to_segment_may_be_cut_anywhere(rounds, noise, en, short_pieces):
    for chance in rounds(200):
        text = damaged(chance, noise(chance, 150))
        assert "".join(en.segment_stream(chunked(chance, text))) == en.segment(text)


def test_pieces_are_bounded_and_masks_keep_their_places(rounds, noise, short_pieces):
    for chance in rounds(500):
        text = noise(chance, 150)
        pieces = list(streams.pieces(chunked(chance, text)))
        assert "".join(piece for piece, _ in pieces) == text
        for piece, masked in pieces:
            assert 0 < len(piece) <= streams.PIECE + streams.MARGIN
            assert all(b in (a, " ", spans.OBJECT) for a, b in zip(piece, masked, strict=True))


def test_cutting_a_long_line_changes_no_mask(rounds, short_pieces):
    parts = ["teh ", "end. ", "`teh a` ", '<a b="teh c" d>', " [x](teh y) ", "{{ teh }} ", " ~~~ "]
    parts += [" <pre> teh cat </pre> "]
    for chance in rounds(300):
        kinds = chance.sample(parts, 3)
        line = "x " + "".join(chance.choices(kinds, k=40))
        masked = "".join(masked for _, masked in streams.pieces([line]))
        assert masked == spans.mask(line)[0]


@pytest.mark.parametrize(
    "protected",
    [
        '<a title="teh door" b>',
        "<pre>teh door</pre>",
        "[a](teh door)",
        "`teh door`",
        "x" * 30 + "teh",
    ],
)
def test_a_line_longer_than_a_piece(en, protected):
    for shift in range(0, len(protected), 3):
        line = " " * shift + protected * (2 * streams.PIECE // len(protected))
        assert en.fix(line + " We met at the resturant.") == line + " We met at the restaurant."


@pytest.mark.parametrize("length", [3000, streams.PIECE - 20, 3 * streams.PIECE])
@pytest.mark.parametrize("span", ["`_`", "``_` _``", "<a _>", 'b="_"', "b='_'", "[a](_)", "{{_}}"])
def test_a_span_of_any_length_is_left_alone(en, span, length):
    span = span.replace("_", "teh door " * (length // 9))
    for start in "", " " * (streams.PIECE - 100):
        fixed = en.fix(f"{start}Use {span} at the resturant.")
        assert (fixed.count("teh"), fixed[-11:]) == (span.count("teh"), "restaurant.")


def test_a_span_that_never_closes_hides_at_most_its_line(en):
    assert en.fix("A ` mark" + " " * 9000 + "at the resturant").endswith("restaurant")
    assert en.fix("A ` mark" + " " * 3 * streams.PIECE + "\nat the resturant").endswith(
        "restaurant"
    )


def test_a_word_that_a_cut_splits_is_not_fixed(en):
    for shift in range(10):
        line = "a" * shift + ",restaurant" * (2 * streams.PIECE // 11)
        assert en.check(line) == []
