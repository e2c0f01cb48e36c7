import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likelier import Choices, LikelierError, did_you_mean
from likelier.choices import MAX_SCANNED, rank
from likelier.choices.index import Index
from likelier.choices.scan import Scan

DIP, SALSA = "Chunky Guacamole Dip, 8 oz", "Mild Salsa Dip, 16 oz"
ICE_CREAM, COOKIES = "Häagen-Dazs Vanilla Ice Cream", "Ben & Jerry's Cookie Dough"
PHONE, OLD_PHONE = "Apple iPhone 15 Pro Max 256GB", "Apple iPhone 14 Pro Max 256GB"
SHOP = [DIP, SALSA, ICE_CREAM, COOKIES, PHONE, OLD_PHONE, "苹果手机充电器", "", "---"]
BRANDS = [
    "".join(parts) for parts in product(["Bal", "Kor", "Wex", "Tud"], ["amix", "undo", "yph"])
]
KINDS = ["Kettle", "Blanket", "Hammer", "Lantern", "Mirror", "Shovel", "Trousers", "Wardrobe"]
COLOURS = ["Purple", "Orange", "Yellow", "Silver", "Crimson"]
SIZES = ["Compact", "Standard", "Family", "Travel"]
STOCK = [" ".join(parts) for parts in product(BRANDS, SIZES, COLOURS, KINDS)]


@pytest.fixture(scope="module")
def large():
    assert len(STOCK) > MAX_SCANNED
    return Choices(SHOP + STOCK)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("gaucamole", DIP),
        ("guac", DIP),
        ("dip gaucamole chunkey", DIP),
        ("chunky guacamoel dip 8 oz", DIP),
        ("mildsalsa", SALSA),
        ("hagen dazs", ICE_CREAM),
        ("vanilla icecream", ICE_CREAM),
        ("ben and jerrys", COOKIES),
        ("iphnoe 15 pro max", PHONE),
        ("max pro 14 iphnoe", OLD_PHONE),
        ("手机充电", "苹果手机充电器"),
        ("lawnmower", None),
        ("guacamole iphone", None),
        ("zzzz qqq", None),
        ("\ud800", None),
        ("a " * 500, None),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_title_is_found_by_its_words_in_a_list_of_any_size(large, typed, meant):
    for choices in SHOP, Choices(SHOP), large:
        assert did_you_mean(typed, choices, n=1) == ([meant] if meant else [])


def test_rare_words_make_up_for_one_that_the_title_lacks(large):
    assert did_you_mean("apple iphone 15 pro max unlocked", large) == [PHONE]


def test_every_word_may_have_a_slip_and_any_place(large):
    rng = random.Random(0)
    for title in rng.sample(STOCK, 200):
        typed = []
        for word in rng.sample(title.lower().split(), 4):
            i = rng.randrange(1, len(word) - 1)
            typed.append(
                word[:i] + rng.choice([word[i + 1] + word[i], word[i + 1]]) + word[i + 2 :]
            )
        assert did_you_mean(" ".join(typed), large)[:1] == [title], typed


def test_the_one_match_is_found_deep_in_the_lists_of_common_words():
    titles = [f"{word} {i}" for word in ("kettle", "copper") for i in range(3000)]
    meant = "Very Large Kettle of Hammered Copper"
    assert did_you_mean("coper ketle", Choices([*titles, meant])) == [meant]


@pytest.mark.parametrize("count", [1000, 10**400], ids=["large", "past a float"])
def test_counts_choose_among_many_titles_that_fit(count):
    popular = "Wexyph Travel Yellow Lantern"
    shop = Choices(dict.fromkeys(STOCK, 1) | {popular: count})
    assert did_you_mean("lantren", shop) == [popular]
    assert did_you_mean("purple lantren", shop, n=1) != [popular]


def test_as_many_answers_as_are_asked_for(large):
    found = did_you_mean("lantren", large, n=10**30)
    assert sorted(found) == sorted(title for title in STOCK if "Lantern" in title)


words = st.text("abcé", min_size=1, max_size=10)


@given(words, st.lists(words, min_size=1, max_size=30))
def test_the_index_finds_the_words_that_a_scan_does(typed, vocabulary):
    prior = dict.fromkeys(vocabulary, 1)
    index, scan = Index(prior), Scan(prior)
    assert index.near(typed, 1) == scan.near(typed, 1)
    long = {word: far for word, far in scan.near(typed, 2).items() if len(word) > 4}
    assert long.items() <= index.near(typed, 2).items() <= scan.near(typed, 2).items()


def test_choices_never_change():
    counts = {"push": 3, "pull": 1}
    choices = Choices(counts)
    counts["pull"] = 100
    assert dict(choices) == dict(Choices(choices)) == {"push": 3, "pull": 1}
    assert rank("pusl", choices)[0] == ("push", pytest.approx(0.75))
    with pytest.raises(TypeError):
        choices["pull"] = 100


def test_a_pickle_and_threads_give_the_same_answers(large):
    queries = ["gaucamole", "lantren", "korundo ketle", "xyzzy"] * 5
    expected = [rank(query, large) for query in queries]
    copy = pickle.loads(pickle.dumps(large))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda query: rank(query, copy), queries)) == expected


def test_the_order_of_the_titles_changes_nothing(large):
    assert rank("lantren", Choices((SHOP + STOCK)[::-1])) == rank("lantren", large)


@pytest.mark.parametrize("titles", [[], [" " * i for i in range(MAX_SCANNED + 1)]], ids=len)
def test_a_catalogue_without_words_answers_nothing(titles):
    assert did_you_mean("green tea bags", Choices(titles)) == []


@pytest.mark.parametrize(
    ("choices", "cause"),
    [("tea", "list of strings"), (["tea", None], "not None"), ({"tea": -1}, "count of 'tea'")],
)
def test_bad_choices_are_refused_when_they_are_built(choices, cause):
    with pytest.raises(LikelierError, match=cause):
        Choices(choices)
