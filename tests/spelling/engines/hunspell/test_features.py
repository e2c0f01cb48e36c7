"""What English has works with a model from a dictionary too."""

import re
from pathlib import Path

import pytest
from lsp_client import Client

from likelier import Corrector
from likelier.checker.workspace import Workspace
from likelier.servers.ispell import Speller, model_for


@pytest.mark.parametrize(
    "text",
    [
        "Gartenzaunfarbe",
        "Donaudampfschifffahrtsgesellschaft",
        "GARTENZAUNFARBE",
        "Die Wohnungstürschlüssel und die Kinderzimmerfenster sind neu.",
    ],
)
def test_segment_never_splits_what_hunspell_accepts(de, text):
    assert de.segment(text) == text


def test_segment_mends_the_spaces_round_a_compound(de):
    assert de.segment("woistmeinekarte") == "wo ist meine karte"
    typed = "Ich ge he mitdem Gartenzaunschlüssel nach Hau se, aberdas ist nichtschlimm."
    meant = "Ich gehe mit dem Gartenzaunschlüssel nach Hause, aber das ist nicht schlimm."
    assert de.segment(typed) == "".join(de.segment_stream(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Das ist wirk lich gut.", "Das ist wirklich gut."),
        ("Wir haben gester nabend gegessen.", "Wir haben gestern abend gegessen."),
        ("Das sagteer gestern.", "Das sagte er gestern."),
        ("Die Regierunghat das gesagt.", "Die Regierung hat das gesagt."),
    ],
)
def test_fix_mends_a_space_beside_a_refused_word(de, typed, meant):
    assert de.fix(typed) == meant


def test_fix_keeps_the_space_between_accepted_words(install):
    stems = "zusammen legen/A zusammenablegen Ei gentl. eigentl"
    path = install("xx", stems, "WORDCHARS .\nPFX A Y 1\nPFX A 0 ab .\n")
    eager = Corrector.train(hunspell=path, confidence=0.5)
    for text in "zusammen ablegen", "Ei gentl.":
        (place,) = eager._engine.ngrams.decode((text,))[0][0]
        assert place.readings[0].word == text.strip(".")  # the kernel would join them
        assert eager.check(text) == []


def test_adapt_learns_terms_and_keeps_the_dictionary(de):
    ends = "läuft gut", "ist neu", "hat Fehler", "wird teuer", "bleibt hier", "kommt bald"
    text = "Das Programm Arbiet ist vieleicht eine Gartenzaunfarbe."
    adapted = de.adapt([f"{start} Arbiet {end}." for start in ("Unser", "Auch") for end in ends])
    assert "Arbeit" in de.fix(text)
    assert adapted.fix(text) == text.replace("vieleicht", "vielleicht")


def test_ispell_takes_the_name_of_a_language(de, scratch_folder):
    assert model_for("ngerman") == model_for("de") == "de"
    right, wrong, _ = Speller(Workspace("de")).answer("Gartenzaunfarbe vieleicht")
    assert right == "*" and re.match(r"& vieleicht \d 16: vielleicht", wrong)


def test_the_language_server_follows_the_settings(de, write):
    write("likelier.toml", 'model = "de"')
    with Client() as client:
        client.start()
        text = "Die Gartenzaunfarbe ist vieleicht schön."
        (found,) = client.open(Path("a.md").resolve().as_uri(), text)
    assert found["message"].startswith("vieleicht -> vielleicht")


def test_dask_takes_it_to_another_process(de):
    import dask.bag

    fixed = de.fix_many(dask.bag.from_sequence(["Das ist vieleicht gut.", None], npartitions=2))
    assert fixed.compute(scheduler="processes", num_workers=1) == ["Das ist vielleicht gut.", None]
