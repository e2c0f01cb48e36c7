"""Words that hold more than letters, as WORDCHARS and IGNORE allow."""

import pytest

from likelier import Corrector
from likelier.spelling.dictionary import Dictionary, Files, Hunspell
from likelier.spelling.language import Language
from likelier.spelling.segment.typography import kept_whole, kinds_of
from likelier.spelling.training.hunspell.rules import Rules

# The affix file, the stems, and a text. Other stems tempt a change to each word's parts.
CASES = {
    "Armenian": ("IGNORE ՛՜՞", "որտեղ որտեր ինչպես ինչպիս", "որտե՞ղ ինչպե՜ս"),
    "Catalan": ("WORDCHARS ·", "paral·lels els par al parla", "els paral·lels"),
    "Hebrew": ('WORDCHARS "', 'מנכ"ל מנכה של', 'של מנכ"ל של מנכ״ל'),
    "Arabic": ("IGNORE \u064e\u0670", "الرحمن الرحيم هذا", "هذا الرحم\u0670ن"),
    "Breton": ("WORDCHARS '", "c'hwec'hvet ar vet hwec", "ar c'hwec'hvet"),
    "Swedish": ("WORDCHARS -:", "usa:s usa fukt- fukt eller s", "usa:s fukt- eller usa"),
    "Dutch": ("WORDCHARS 0123456789", "2de de keer", "de 2de keer"),
}


@pytest.mark.parametrize(("rules", "stems", "text"), CASES.values(), ids=CASES)
def test_an_accepted_word_is_not_broken(install, rules, stems, text):
    eager = Corrector.train(hunspell=install("xx", stems, rules), confidence=0.5)
    assert (eager.fix(text), eager.segment(text)) == (text, text)


def test_part_of_a_refused_word_is_not_corrected_alone(install):
    path = install("xx", "որտեղ", "IGNORE ՞")
    nearest = Corrector.train(hunspell=path, channel="nearest")
    assert nearest.fix("որտե՞ղղ որտեղղ") == "որտե՞ղղ որտեղ"


def test_a_stop_between_two_words_stays_open_to_a_space():
    dictionary = Dictionary(Files(b"WORDCHARS .\nBREAK 1\nBREAK .\n", b"2\nend\nnow\n").packed())
    text = "end.Now"
    assert dictionary.accepts(text)
    kinds = kept_whole(dictionary, dictionary.accepts, Language(), kinds_of(text, text), text)
    assert kinds == "a^^.A^^"


def test_output_conversion_takes_the_longest_key_and_converts_once():
    rules = Rules(Files(b"OCONV 3\nOCONV a x\nOCONV ab y\nOCONV x z\n", b"1\nab\n"), "xx")
    assert rules.written("aab-ba x") == "xy-bx z"


def test_half_of_a_compound_that_is_written_apart_keeps_its_linking_letter(install):
    nearest = Corrector.train(hunspell=install("xx", "dorp dorpsplein plein"), channel="nearest")
    assert nearest.fix("dorps plein, dorps dorp") == "dorps plein, dorp dorp"


def test_one_overlong_stem_does_not_lose_the_others():
    stems = f"3\ndorp\n{'lang' * 64}/A\nplein {'po:noun ' * 40}\n"
    assert all(map(Hunspell(Files(b"SET UTF-8\n", stems.encode())).accepts, ["dorp", "plein"]))


def test_letters_that_decompose_into_several(tmp_path):
    (tmp_path / "xx.aff").write_text("SET UTF-8\n", "utf-8")
    (tmp_path / "xx.dic").write_text("3\n감사합니다\n학교\n사람\n", "utf-8")
    assert Corrector.train(hunspell=tmp_path / "xx.dic").correct("감사합니교") == "감사합니다"
