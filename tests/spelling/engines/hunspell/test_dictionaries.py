import shutil

import pytest

from likelier import Corrector
from likelier.spelling.dictionary import Files, Hunspell
from likelier.spelling.training.hunspell import recipe

ELIDING = "WORDCHARS '\nPFX L Y 1\nPFX L 0 l' .\nPFX J Y 1\nPFX J 0 j' .\nMAP 1\nMAP (oe)œ\n"
PLURAL = "SFX S Y 1\nSFX S 0 lar .\n"


def trained(path, *texts):
    return Corrector.train(texts, hunspell=path, confidence=0.5)


def test_elisions_and_equivalent_spellings(install):
    fr = trained(install("xx", "ai/J vais université/L manœuvre voici", ELIDING))
    assert fr.fix("j'ai l’université") == "j'ai l’université"
    assert fr.fix("voici l’universté") == "voici l’université"
    assert fr.correct_many(["luniversité", "manoeuvre"]) == ["l'université", "manœuvre"]


def test_enclitics_are_learned_from_the_words_that_have_them(install):
    verbs = [f"{a}o{b}ta" for a in "bcdfgm" for b in "lnrsp"]
    stems = [
        "lo",
        "me",
        "compila",
        "compilado",
        *verbs,
        *(v.replace("o", "ó") + "lo" for v in verbs),
    ]
    es = trained(install("xx", " ".join(stems)), "lo me compilado " * 50)
    assert es.fix_many(["compílalo", "compílado"]) == ["compílalo", "compilado"]
    hosts = es._engine.proposer.formation.hosts
    assert [[*hosts(word)] for word in ("compílalo", "compilálo", "compílame")] == [
        ["compíla"],
        [],
        [],
    ]


def test_a_hyphenated_word_may_need_an_accent(install):
    stems = "vamos hoje la a compra comprá-la compra-a"
    pt = Corrector.train(hunspell=install("xx", stems, "BREAK 0\nWORDCHARS -\n"))
    assert pt.fix("Vamos compra-la hoje.") == "Vamos comprá-la hoje."
    right = ["vamos compra-a", "vamos la-compra", "hoje/compra-la", "the old compra-la of theirs"]
    assert pt.fix_many(right) == right
    assert pt.with_words(["compra-la"]).fix("vamos compra-la") == "vamos compra-la"


def test_french_may_drop_a_circumflex_from_i_and_u(install):
    fr = trained(install("fr_FR", "apparaît bientôt entraîne"), "bientôt apparaît entraîne. " * 20)
    assert fr.fix_many(["apparait", "entraine", "bientot"]) == ["apparait", "entraine", "bientôt"]
    assert fr.fix_many(["« bientot »", "« bientot apparaît »"]) == [
        "« bientot »",  # a word that is quoted alone is meant
        "« bientôt apparaît »",
    ]


def test_a_dotless_i_has_its_own_capital(install):
    tr = trained(install("xx", "ışıklı/S istasyon/S", "LANG tr_TR\n" + PLURAL))
    typos = ["Işıkllı", "İstasyyon", "İSTASYYON", "istasyonlra"]
    assert tr.correct_many(typos) == ["Işıklı", "İstasyon", "İSTASYON", "istasyonlar"]


def test_the_keyboard_and_rewrites_come_from_the_affix_file(install):
    stems = "bolaton bomaton kuxaron kukaron"
    one = trained(install("xx", stems, "KEY zl|qm\nTRY zqhs\nREP 1\nREP khs x\n"))
    assert one.correct_many(["bozaton", "boqaton", "kukhsaron"]) == stems.split()[:3]


def test_without_frequencies_small_words_do_not_look_foreign(install):
    esperanto = trained(install("xx", "la en de ni legas libron"))
    assert esperanto.fix("ni legas la lirbon de la en la") == "ni legas la libron de la en la"


def test_what_is_not_to_be_suggested_is_only_accepted(install):
    polite = trained(install("xx", "grumblox/! talo", "NOSUGGEST !\n"))
    assert "grumblox" in polite and polite.correct("grumbblox") == "grumbblox"


def test_a_model_is_portable_and_learns_from_a_corpus(install, likelier, write):
    path = install("xx", "kala/S talo käärme", PLURAL, "ISO8859-1")
    write("corpus.txt", "kala zorblat talo\n" * 20)
    assert likelier("train", "corpus.txt", "--hunspell", str(path), "-o", "m").exit_code == 0
    shutil.rmtree("dictionaries")
    model = Corrector.load("m")
    assert model.correct_many(["kalalar", "kaarme", "zorblatt"]) == ["kalalar", "käärme", "zorblat"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("xx.aff", None, "xx.aff is missing"),
        ("xx.dic", "", "finds no words"),
        ("xx.dic", "1\nkala\n".encode("utf-16"), "finds no words"),
        ("xx.dic", "1\n123\n", "no words that are made of letters"),
        ("xx.aff", "SET KLINGON\n", "'KLINGON'"),
    ],
)
def test_a_bad_dictionary_is_refused(install, likelier, write, name, content, message):
    path = install("xx")
    path.with_name(name).unlink()
    if content is not None:
        write(path.with_name(name), content)
    result = likelier("train", "--hunspell", str(path), "-o", "m")
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize("end", [b"  \n", b" \r\n", b"\r"])
def test_line_ends_as_editors_leave_them(install, end):
    path = install("xx", "kala/S käärme", PLURAL)
    for part in path, path.with_suffix(".aff"):
        part.write_bytes(part.read_bytes().replace(b"\n", end))
    assert trained(path).correct_many(["kalalra", "kaarme"]) == ["kalalar", "käärme"]


def test_the_affix_file_is_never_overwritten(install, likelier):
    path = install("xx")
    result = likelier("train", "--hunspell", str(path), "-o", str(path.with_suffix(".aff")))
    assert "one of the inputs" in result.stderr


def test_a_word_without_its_accent_is_a_slip_only_if_it_is_a_form_of_a_rare_stem(install):
    path = install(
        "pt", "música musicar/V pública publicar/V está esta", "SFX V Y 1\nSFX V r 0 r\n"
    )
    common = dict.fromkeys(["música", "pública", "está"], 3e-4)
    bare = dict.fromkeys(["musica", "publica", "esta"], 2e-5)
    known = common | bare | {"musicar": 1e-7, "publicar": 3e-5}
    assert list(recipe._without_accents(known, Hunspell(Files.read(path)))) == ["musica"]
