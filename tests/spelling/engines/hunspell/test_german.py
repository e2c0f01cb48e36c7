import pickle
import random
import subprocess
import sys

import pytest
from explained import assert_multiplies_out

from likelier import Corrector
from likelier.spelling import CHANNELS


def test_the_command_fixes_a_sentence(de, likelier):
    result = likelier("fix", "--model", "de", stdin="Ich fahre mit dem Fahrad zur Arbiet.\n")
    assert result.stdout == "Ich fahre mit dem Fahrrad zur Arbeit.\n"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("vieleicht", "vielleicht"),
        ("Strasse", "Straße"),  # wordfreq has only the first
        ("muß", "muss"),
        ("natuerlich", "natürlich"),
        ("schòn", "schön"),  # an accent that German lacks
        ("Regirung", "Regierung"),
        ("regirung", "Regierung"),
        ("REGIRUNG", "REGIERUNG"),
        ("Gartenzaunfrabe", "Gartenzaunfarbe"),  # in no list
        ("Karierreberatung", "Karriereberatung"),  # two edits, in one part
    ],
)
def test_typos(de, typed, meant):
    assert meant in [found.word for found in de.suggest(typed, 2)]


@pytest.mark.parametrize("channel", CHANNELS)
def test_what_hunspell_accepts_is_never_changed(de, channel):
    chance, accepts = random.Random(1), de._model.dictionary.accepts
    heads = "Garten", "Haus", "Wasser", "Arbeits", "Ur", "Un", "Be", "Ver", "Fahr"
    tails = "tür", "amt", "eis", "ei", "rad", "art", "ende", "rat", "bar", "lauf", "ort"
    strings = {chance.choice(heads) + chance.choice(tails) for _ in range(200)}
    words = [*filter(accepts, sorted(strings)), "usw.", "E-Mail", "STRASSE"]
    assert len(words) > 30
    eager = Corrector.load("de", channel, confidence=0.5)
    assert eager.correct_many(words) == words
    assert eager.check(f"Das ist {' und '.join(words)}") == []


def test_names_and_english_stay(de):
    text = "Frau Kowalczyk und Priyanka Okonkwo hören „the sound of silence“ auf dem iPhone."
    assert de.fix(text) == text


def test_a_mentioned_typo_stays(de):
    assert de.fix("Das ist vieleicht gut.") == "Das ist vielleicht gut."
    assert de.fix("Das ist „vieleicht“ gut.") == "Das ist „vieleicht“ gut."


def test_personal_words_are_accepted_and_suggested(de):
    mine = de.with_words(["Zorblatz", "vieleicht"])
    assert mine.correct_many(["Zorblattz", "vieleicht"]) == ["Zorblatz", "vieleicht"]
    assert mine.fix("Das ist vieleicht gut.") == "Das ist vieleicht gut."


@pytest.mark.parametrize("text", ["", "'", "a\0b", "\ud800", "ß" * 200, "日本語", "-’-"])
def test_strange_strings_stay(de, text):
    assert (de.fix(text), de.correct(text)) == (text, text)


def test_it_pickles_as_its_dictionary_and_runs_in_threads(de):
    data = pickle.dumps(de)
    assert len(data) < 500_000
    texts = [f"Das ist vieleicht gut, {row}" for row in range(1500)]
    fixed = [text.replace("vieleicht", "vielleicht") for text in texts]
    assert pickle.loads(data).fix_many(texts, threads=2) == fixed


def test_a_later_start_loads_nothing_heavy(de):
    code = (
        "import sys, likelier; print(likelier.Corrector.load('de').correct('Arbiet'), "
        "*sys.modules.keys() & {'numpy', 'wordfreq', 'filelock'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "Arbeit\n"


def test_an_explanation_multiplies_out(de):
    assert_multiplies_out(de, "Das ist warscheinlich ein Fehller.")


@pytest.mark.parametrize(
    "text",
    [
        "Die Funktion verwendet den gecachten Wert statt des Defaultwertes.",
        "Die gemappten Felder und die gepatchten Dateien stehen in den Changelogs.",
        "Wir lesen die Daten mit Djangos Hilfe ein.",
    ],
)
def test_english_stems_take_german_affixes(de, text):
    assert de.fix(text) == text


def test_a_stem_is_english_only_if_it_is_commoner_there(de):
    formation = de._engine.proposer.formation
    assert formation._loan("bold") == formation.english("bold") < float("inf")
    assert formation._loan("bald") == float("inf") > formation.english("bald")


def test_a_word_that_is_cut_short_stays(de):
    assert de.fix("Mehr über die Regierun...") == "Mehr über die Regierun..."
    assert de.fix("Mehr über die Regirung...") == "Mehr über die Regierung..."


def test_a_personal_word_takes_affixes_too(de):
    mine, text = de.with_words(["Zorblat"]), "Das ist Zorblats Stärke, die er zorblatet."
    assert mine.fix(text) == text
    assert mine.fix("Das ist die Stärke von Zorbalt.") == "Das ist die Stärke von Zorblat."
