"""`segment`: what it mends, what it leaves, and how it streams."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likelier import Corrector
from likelier.prose import streams
from likelier.spelling import CHANNELS
from likelier.spelling import segment as segmenting
from likelier.spelling.kernel.segmenter import Segmenter

PROSE = [
    "The harbour was quiet when the last boat came in, and nobody was waiting on the pier.",
    "Mr. Okonedo paid $4.50 for 12 apples (most of them green) on the 3rd of May.",
    "She said, \"I don't know where the children's coats are.\"",
    "A well-known engineer from Canada wrote the report in 1998; it is still in print.",
]
MENDED = {
    "whereismycard": "where is my card",
    "be cause": "because",
    "I wan tto go hom e": "I want to go home",
    "THEQUICKBROWNFOX": "THE QUICK BROWN FOX",
    "t h e q u i c k b r o w n f o x": "the quick brown fox",
    "The com mittee dis cussed the re sults.": "The committee discussed the results.",
    "Thecat sat onthe mat.": "The cat sat on the mat.",
    "Ihave3applesand20oranges": "I have 3 apples and 20 oranges",
    "Hello ,world .How are you ?": "Hello, world. How are you?",
    "I don ’t know": "I don’t know",
    "HeservedinWorldWarII.": "He served in World War II.",
    "WemetKzyrnowiczlastyear.": "We met Kzyrnowicz last year.",
    "the ﬁrst ofﬁ ce": "the ﬁrst ofﬁce",
    "wemetatthecafe\u0301today": "we met at the cafe\u0301 today",
    "#throwbackthursday": "#throwback thursday",
    "#dontstopbelieving": "#dont stop believing",
    "some thing is wrong": "something is wrong",
    "\x1b[32mI wan tto go hom e.\x1b[0m": "\x1b[32mI want to go home.\x1b[0m",
    "#BlackLivesMatter": "#Black Lives Matter",
    "It was #sogoodtobehome, Marchbanks. #fun": "It was #so good to be home, Marchbanks. #fun",
    "  thisisindented\tandtabbed\r\n\r\n": "  this is indented\tand tabbed\r\n\r\n",
    "我爱你 whereismycard": "我爱你 where is my card",
    f"thesignsaid{'图书馆' * 10}andwewenthome": f"the sign said{'图书馆' * 10}and we went home",
    "pleaserun`gitcommit - a`": "please run`gitcommit - a`",
}
KEPT = [
    *PROSE,
    *["", " ", "\n", "therapist", "a lot", "1 000 000", "U S A", "x = a+b", "It is 5pm.", "9:30"],
    "We used the 720p mode on both left- and right-hand screens.",
    "Call getUserName or get_user_name, and then open thisisafile.txt.",
    "See https://example.com/whereismycard#thisisapart or write to whereismycard@example.com.",
    "The colour is #facade, inside #ifdef and #endif.",
    "name    na  me",
    "```\nwhereismycard\n```\n",
    "whereismycard  # likelier:ignore",
    "Nous sommes allés à la bibliothèque avec les enfants hier soir.",
    "The word was con-\ntinuously broken.",
]
CORPORA = {
    "de": ["Der Bär läuft über die große Wiese.", "Die Kinder sagen: „Wir gehen nach Hause“."],
    "fr": ["L'enfant a mangé une pomme verte.", "Où est la gare ? Je ne sais pas."],
    "ru": ["Мы живём в большом городе.", "Дети читают новую книгу."],
    "el": ["Το παιδί διαβάζει ένα βιβλίο.", "Η θάλασσα είναι ήρεμη σήμερα."],
    "tr": ["Işık bugün çok güzel.", "İnsanlar kırmızı elmayı sever."],
    "hi": ["बच्चे किताब पढ़ते हैं", "हम बड़े शहर में रहते हैं"],
}


def without_spaces(text):
    return text.replace(" ", "")


@pytest.mark.parametrize(("typed", "meant"), MENDED.items())
def test_mends(en, typed, meant):
    assert en.segment(typed) == meant


@pytest.mark.parametrize("text", KEPT)
def test_leaves(en, text):
    assert en.segment(text) == text


@pytest.mark.parametrize("text", PROSE)
def test_restores_every_space(en, text):
    assert en.segment(without_spaces(text)) == text


@given(st.text(" aAeilnst'’.,-#\"(1\n\t\u0301ﬃ"))
def test_only_spaces_change(en, text):
    assert without_spaces(en.segment(text)) == without_spaces(text)


def test_a_text_shows_how_damaged_it_is(en):
    line = "I left with out my keys"
    clean = "\n".join(PROSE * 20)
    cracked = "The har bour was qui et when the last bo at came in.\n" * 80
    assert en.segment(f"{clean}\n{line}").endswith(line)
    assert en.segment(f"{cracked}\n{line}").endswith("I left without my keys")


def test_heavy_damage_is_mended_after_much_clean_text(en):
    clean = "\n".join(PROSE * 100)
    assert en.segment(f"{clean}\n{without_spaces(PROSE[0])}") == f"{clean}\n{PROSE[0]}"


def test_a_line_without_spaces_may_follow_a_hyphen(en):
    solid = without_spaces(PROSE[0].lower())
    assert en.segment(f"It was well-\n{solid}") == f"It was well-\n{PROSE[0].lower()}"


def test_a_line_longer_than_a_piece(en):
    text = " ".join([PROSE[0]] * (2 * streams.PIECE // len(PROSE[0])))
    assert en.segment(without_spaces(text)) == text


@pytest.mark.parametrize("seed", range(10))
def test_chunks_may_be_cut_anywhere(en, seed):
    chance = random.Random(seed)
    lines = [*MENDED, *KEPT, "Er sagte „ja“.", "Hesaid“yes”andleft.", without_spaces(PROSE[0]) * 20]
    text = "\n".join(chance.sample(lines, len(lines)))
    size = chance.choice([1, 7, 300])
    chunks = (text[at : at + size] for at in range(0, len(text), size))
    assert "".join(en.segment_stream(chunks)) == en.segment(text) != text


def test_a_line_is_given_before_the_next_is_read(en):
    lines = iter(["whereismycard\n", "unread"])
    assert next(en.segment_stream(lines)) == "where is my card\n"
    assert list(lines) == ["unread"]


@pytest.mark.parametrize("unit", ["whereismycard", "a", "a ", " ", "#a", "\u0301", '"', "1."])
def test_an_endless_line_takes_linear_time_and_flat_memory(en, monkeypatch, unit):
    """The kernel gets each character about once, in bounded pieces, and nothing is held back."""
    given_sizes, read = [], count()

    class Counting:
        def __init__(self, *arguments):
            self.kernel = Segmenter(*arguments)

        def segment(self, text, *rest):
            given_sizes.append(len(text))
            return self.kernel.segment(text, *rest)

    monkeypatch.setattr(segmenting, "Segmenter", Counting)
    monkeypatch.setattr(streams, "PIECE", 4000)
    monkeypatch.setattr(streams, "MARGIN", 100)
    output = "".join(islice(Corrector.load().segment_stream(unit for _ in read), 10))
    size = next(read) * len(unit)
    assert max(given_sizes) < 4700 and sum(given_sizes) < 1.2 * size
    assert len(output) > size / 4
    assert len(without_spaces(output)) > (size - 4700) * len(without_spaces(unit)) / len(unit) - 1


@pytest.mark.parametrize("language", CORPORA)
def test_trained_models_of_other_languages(language):
    lines = CORPORA[language]
    corrector = Corrector.train(lines * 30, progress=False)
    for line in lines:
        assert corrector.segment(line) == line
        assert without_spaces(corrector.segment(" ".join(line))) == without_spaces(line)
    first = lines[0]
    assert corrector.segment(without_spaces(first)) == first
    assert (
        corrector.segment(f"{first[:-4]} {first[-4:]}".replace("  ", " ")).split() == first.split()
    )


def test_the_typography_of_french():
    lines = [
        "Il est dans la maison de la rue et le chat de l'ami est un chat.",
        "Il a dit «le chat».",
    ]
    french = Corrector.train([*lines, "Les chats et les amis des rues à la maison."] * 30)
    assert french.language == "fr"
    assert french.segment("Iladit«lechat»àl'ami.") == "Il a dit «le chat» à l'ami."
    assert french.segment("Iladit : « lechat » !") == "Il a dit : « le chat » !"


def test_a_model_of_frequencies_alone():
    corrector = Corrector.train(frequencies={"red": 50, "wine": 30, "glass": 20}, progress=False)
    assert corrector.segment("redwineglass") == "red wine glass"


def test_personal_words(en):
    mine = en.with_words(["Thinkpath"])
    assert en.segment("weusethinkpathtoday") == "we use think path today"
    assert mine.segment("weusethinkpathtoday") == "we use thinkpath today"
    assert mine.segment("We use think pa th today") == "We use thinkpath today"


@pytest.mark.parametrize("channel", CHANNELS)
def test_the_channel_makes_no_difference(channel):
    assert Corrector.load("en", channel).segment("I wan tto go hom e") == "I want to go home"


def test_a_corrector_that_has_segmented_is_pickled_and_shared(en):
    texts = list(MENDED) * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(en.segment, texts)) == [MENDED[text] for text in texts]
    assert pickle.loads(pickle.dumps(en)).segment("whereismycard") == "where is my card"


def test_only_strings_are_taken(en):
    with pytest.raises(TypeError, match="Expected a string, not bytes"):
        en.segment(b"whereismycard")
