import io
import pickle

import pytest

from likelier import Corrector
from likelier.checker.columns.fixer import ColumnFixer, Spelling
from likelier.spelling import vocabulary
from likelier.spelling.vocabulary import Vocabulary
from likelier.tables.rewrite.formats import rewrite_table

TITLES = [
    "Apple iPhone 15 Pro Max 256GB",
    "USB-C Charger for iPhone 15",
    "Anker Nano Charger, 30W",
    "Spigen Case for iPhone 15 Pro",
    "Spigen Screen Protector (2-Pack)",
    "Spigen Magnetic Wallet",
    "ZOTAC GeForce Graphics Card",
]


@pytest.fixture(scope="module")
def shop(en):
    return en.adapt(TITLES)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("iphnoe 15 pro max chrager", "iphone 15 pro max charger"),
        ("spigne case", "spigen case"),
        ("Spigne wallet", "Spigen wallet"),
        ("ankre charger", "anker charger"),
        ("zotca card", "zotac card"),
    ],
)
def test_a_search_is_corrected_toward_the_titles(en, shop, typed, meant):
    assert shop.fix(typed) == meant != en.fix(typed)


@pytest.mark.parametrize(
    "text",
    [*TITLES, "spigen case", "spine case", "belkin charger", "iphone 16", "cargador para el carro"],
)
def test_right_words_stay_though_the_titles_lack_them(shop, text):
    assert shop.fix(text) == text


def test_a_search_risks_no_more_for_the_size_of_its_collection(en, shop):
    large = en.adapt(TITLES * 2000)
    (few,), (many,) = (each.explain_text("spigne case") for each in (shop, large))
    assert many.cost == few.cost


def test_terms_are_suggested_and_travel_but_are_not_saved(en, shop, tmp_path):
    assert shop.correct("spigne") == "spigen" and "spigen" not in en
    for copy in pickle.loads(pickle.dumps(shop)), shop.with_words(["zorb"]), shop.adapt(["Tea"]):
        assert copy.fix_many(["spigne case"]) == ["spigen case"]
    small = Corrector.train(["a spine in a case"] * 9).adapt(TITLES)
    small.save(tmp_path / "model")
    assert "spigen" in small and "spigen" not in Corrector.load(tmp_path / "model")


def test_typos_in_the_titles_are_no_terms(en):
    faulty = ["Spigne Stand", "Wireless Chrager", *(f"RECIEVE {i}" for i in range(5))]
    shop = en.adapt(TITLES * 5 + faulty)
    assert [word in shop for word in ("spigne", "chrager", "recieve")] == [False] * 3
    assert "spigen" in shop


def test_a_column_is_not_read_as_searches(en):
    assert en.adapt(TITLES, searches=False).fix("spigne case") == "spigne case"
    table = "\n".join(["title", *["Spigen Case"] * 3, "spigne case", ""]).encode()
    source, sink = io.BufferedReader(io.BytesIO(table)), io.BytesIO()
    rewrite_table(source, sink, ["title"], ColumnFixer(Spelling(en)))
    assert sink.getvalue() == table


def test_only_plain_words_are_counted():
    counted = Vocabulary().plus(["(iPhone) Men’s T-shirt, teh gt430 @shop a.com/x"], ["Teh"])
    assert counted.times == {"iphone": 1, "men": 1, "t": 1, "shirt": 1, "teh": 0}


def test_a_word_that_is_too_rare_to_count_is_still_not_lacking(monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_COUNTED", 2)
    counted = Vocabulary().plus(["tea tea cup cup pot"], []).plus(["mug"], [])
    assert counted.times == {"tea": 2, "cup": 2}
    assert [word for word in ("tea", "pot", "mug", "jug") if counted.lacks(word)] == ["jug"]


STOCK = [
    "Sony Wireless Headphones",
    "Canon EOS Camera",
    "Apple iPod Touch",
    "Oak Dining Table",
    "USB Cable",
    "Red Wine Glass",
    "Cotton Shirt",
    "Dell Laptop Stand",
]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("sonny headphones", "sony headphones"),
        ("Cannon camera?", "Canon camera?"),
        ("appel ipod\nCANNON CAMERA", "apple ipod\nCANON CAMERA"),
        ("sonny wirless headphones", "sony wireless headphones"),
    ],
)
def test_the_catalogue_wins_over_a_real_word(en, typed, meant):
    shop = pickle.loads(pickle.dumps(en.adapt(STOCK[:4]).adapt(STOCK[4:])))
    assert shop.fix(typed) == shop.fix_many([typed])[0] == meant != en.fix(typed)
    assert [why.finding for why in shop.explain_text(typed)] == shop.check(typed)


def test_a_real_word_that_may_be_meant_stays(en):
    right = [
        *("cannon ball", "sonny rollins", "cotton skirt", "red wing", "laptop stands", "usb table"),
        "We fired the cannon and took a picture with a camera.",
    ]
    assert en.adapt(STOCK).fix_many(right) == right
    for other in en.with_words(["sonny"]).adapt(STOCK), en.adapt([*STOCK, "Sonny Hat"]):
        assert other.fix("sonny headphones") == "sonny headphones"


def test_a_large_collection_is_indexed_by_a_sample_that_ignores_order(monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_POSTINGS", 100)
    titles = [f"tea cup {number}" for number in range(1000)]
    whole, parts = Vocabulary().plus(titles, []), Vocabulary().plus(titles[600:], [])
    assert whole.postings == parts.plus(titles[:600], []).postings
    assert 0 < whole.sampled == len(whole.postings["tea"]) <= 50
