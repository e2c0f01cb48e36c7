"""A list of models, of which German is the real dictionary."""

import pickle
from pathlib import Path

import pytest

from likelier import Corrector, LikelierError
from likelier.checker.workspace import Workspace
from likelier.servers.lsp.live import LiveFile, Session

GERMAN = "Ich fahre heute mit dem Zug zur Arbiet.", "Ich fahre heute mit dem Zug zur Arbeit."
ENGLISH = "You will recieve a message from us.", "You will receive a message from us."
OTHERS = [
    "Il gatto è sul tavolo e non vuole scendre, perché è una buona adresse.",
    "Voici la liste des options qui ne sont plus prises en charge, par exemple.",
    "Это сообщение на другом языке.",
    "这个问题己经解决了。",
]


@pytest.fixture
def both(de):
    return Corrector.load("en,de")


@pytest.mark.parametrize("gap", ["\n\n", "\r\n", " ", " / "])
def test_each_passage_is_judged_by_its_language(both, gap):
    typed, meant = (
        gap.join([german, english, *OTHERS, german])
        for german, english in zip(GERMAN, ENGLISH, strict=True)
    )
    assert both.fix(typed) == meant
    assert [finding.word for finding in both.check(typed)] == ["Arbiet", "recieve", "Arbiet"]


def test_rows_and_lone_words(both):
    rows = [GERMAN[0], None, ENGLISH[0], "Arbiet", "Adresse", "Teh door", *OTHERS]
    meant = [GERMAN[1], None, ENGLISH[1], "Arbeit", "Adresse", "The door", *OTHERS]
    assert both.fix_many(rows) == meant
    assert both.adapt([GERMAN[1], *rows[1:3], *OTHERS]).fix_many(rows[:3]) == meant[:3]
    words = ["Arbiet", "recieve", "Adresse", "", "12"]
    assert both.correct_many(words) == ["Arbeit", "receive", "Adresse", "", "12"]
    assert "Arbeit" in both and "work" in both and "Arbiet" not in both
    assert 0.5 < sum(row.posterior for row in both.explain("Arbiet")) <= 1


def test_personal_words_count_in_every_language_and_travel(both):
    mine = pickle.loads(pickle.dumps(both.with_words(["Arbiet", "recieve"])))
    assert mine.check(f"{GERMAN[0]}\n{ENGLISH[0]}") == [] and mine.language == "en,de"


def test_a_model_waits_for_a_passage_that_needs_it(install, builds):
    install("de_DE", "ich fahre heute mit dem Zug zur Arbeit")
    several = Corrector.load("de,zh,en")
    assert several.fix_many([ENGLISH[0], *OTHERS[:3]]) == [ENGLISH[1], *OTHERS[:3]]
    assert (builds, list(several._router._members)) == ([], ["en"])


def test_a_saved_model_of_any_language_joins_a_list(likelier, write):
    Corrector.train(["zorb blatt kwimple vrasko zorb plinth"] * 50).save("a,b.likelier")
    write("likelier.toml", 'model = ["en", "a,b.likelier"]\n')
    fixed = likelier("fix", stdin=f"zorb blatt kwimpel vrasko\n{ENGLISH[0]}\n").stdout
    assert fixed == f"zorb blatt kwimple vrasko\n{ENGLISH[1]}\n"
    assert Corrector.load("a,b.likelier").language == ""


def test_a_heading_takes_the_language_of_its_document(de, likelier, write):
    write("likelier.toml", 'model = "en"\n[[overrides]]\npaths = ["*.md"]\nmodel = ["en", "de"]\n')
    texts = {
        "a.md": f"# Adresse\n\n{ENGLISH[0]}\n\n{GERMAN[0]}\n",
        "b.md": f"# Exemple\n\n{OTHERS[1]}\n\n{ENGLISH[0]}\n\n{OTHERS[1]}\n",
        "docs/fr/c.md": "# Exemple\n\n## Langage\n",
    }
    for name, text in texts.items():
        write(name, text)
        assert likelier("fix", name).stdout == text.replace(*ENGLISH).replace(*GERMAN)
    review = LiveFile(Session(Workspace()), Path("a.md")).review(texts["a.md"])
    assert [typo.word for typo in review.typos] == ["recieve", "Arbiet"]


def test_a_page_that_declares_a_listed_language_is_read(de, likelier, write):
    page = '<html lang="de"><p>{}</p><p>{}</p></html>'
    write("a.html", page.format(GERMAN[0], ENGLISH[0]))
    assert likelier("fix", "--model", "en,de", "a.html").stdout == page.format(
        GERMAN[1], ENGLISH[1]
    )


def test_what_a_list_cannot_be_or_do(both, likelier, write):
    for models, cause in ("en,qq", "no model file qq"), ("en-GB,en-US", "second model for en"):
        with pytest.raises(LikelierError, match=cause):
            Corrector.load(models)
    with pytest.raises(LikelierError, match="name just one"):
        both.segment("whereismycard")
    assert Corrector.load("en, en,").language == "en"
    write("likelier.toml", "model = []\n")
    assert "model must be a string, or like" in likelier("fix", stdin="a").stderr
