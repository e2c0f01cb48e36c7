import json
import math

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from likelier import LikelierError, choices, did_you_mean
from likelier.choices import typos
from likelier.cli import main

GIT = """
    add am branch check-attr checkout checkout-index cherry cherry-pick clean clone column commit
    commit-graph commit-tree config count-objects diff fetch gc init log merge mv prune pull push
    rebase remote reset restore revert rm show stage stash status switch tag
""".split()  # noqa: SIM905
NAMES = ["--dry-run", "--color", "-v", "first_name", "customer_id", "user_email", "Größe", "город"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("conf", ["config"]),
        ("comit", ["commit"]),
        ("stauts", ["status"]),
        ("psuh", ["push"]),
        ("chekcout", ["checkout"]),
        ("commit", ["commit"]),
        ("STATUS", ["status"]),
        ("cherry_pick", ["cherry-pick"]),
        ("sta", ["stage", "stash", "status"]),
        ("xyzzy", []),
        ("banana", []),
        ("x", []),
        ("g", ["gc"]),
        ("--", []),
        ("", []),
    ],
)
def test_git_commands(typed, meant):
    assert did_you_mean(typed, GIT) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--dry_run", ["--dry-run"]),
        ("dryrun", ["--dry-run"]),
        ("--colour", ["--color"]),
        ("-V", ["-v"]),
        ("-x", []),
        ("--quiet", []),
        ("FirstName", ["first_name"]),
        ("First Name ", ["first_name"]),
        ("name_first", ["first_name"]),
        ("cust_id", ["customer_id"]),
        ("custmer", ["customer_id"]),
        ("email", ["user_email"]),
        ("customer_phone", []),
        ("grosse", ["Größe"]),
        ("гроод", ["город"]),
    ],
)
def test_flags_and_columns(typed, meant):
    assert did_you_mean(typed, NAMES) == meant


def test_separators_speak_for_the_choice_that_has_them():
    assert did_you_mean("n_uique", ["unique", "n_unique"])[0] == "n_unique"
    assert did_you_mean("with_columnss", ["with_columns_seq", "with_columns"])[0] == "with_columns"


def test_usage_counts_are_the_prior():
    assert did_you_mean("pusl", {"push": 50, "pull": 10})[0] == "push"
    assert did_you_mean("pusl", {"push": 0.1, "pull": 0.9})[0] == "pull"
    assert did_you_mean("pusl", ["pull", "push", "push"]) == ["push", "pull"]
    assert choices.rank("pusl", {"push": 3, "pull": 1})[0].probability == pytest.approx(0.75)


def test_the_prior_never_hides_the_only_close_choice_or_an_exact_one():
    assert did_you_mean("stauts", {"status": 0, "push": 10**9}) == ["status"]
    assert did_you_mean("stash", {"stash": 1, "stats": 10**9}) == ["stash"]


def test_any_collection_will_do():
    for vocabulary in (iter(GIT), set(GIT), dict.fromkeys(GIT, print)):
        assert did_you_mean("sta", vocabulary, n=2) == ["stage", "stash"]
    assert did_you_mean("sta", []) == did_you_mean("sta", ["", "-"]) == []


words = st.text("aesdt", min_size=1, max_size=9)


@pytest.mark.parametrize(
    ("typed", "meant", "cost"),
    [
        ("stauts", "status", typos.SWAP),
        ("comit", "commit", typos.MISSING_DOUBLE),
        ("pussh", "push", typos.EXTRA_DOUBLE),
        ("pusj", "push", typos.WRONG_NEAR),
        ("xush", "push", typos.WRONG + typos.FIRST_LETTER),
        ("v13", "v17", typos.WRONG + typos.DIGIT),
        ("brnchh", "branch", typos.MISSING_VOWEL + typos.EXTRA_DOUBLE),
    ],
)
def test_each_kind_of_slip_has_its_cost(typed, meant, cost):
    assert typos.typo_cost(typed, meant) == cost


@given(words, words)
def test_every_edit_is_paid_for(typed, meant):
    edits, dearest = OSA.distance(typed, meant), typos.WRONG + typos.FIRST_LETTER
    assert typos.MISSING_DOUBLE * edits <= typos.typo_cost(typed, meant) <= dearest * edits


@given(st.text(max_size=8), st.lists(st.text(max_size=8)))
def test_answers_are_distinct_choices_whatever_their_order(word, vocabulary):
    found = did_you_mean(word, vocabulary)
    assert len(found) == len(set(found) & set(vocabulary))
    assert found == did_you_mean(word, vocabulary[::-1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("a", "abc"), "list of strings"),
        ((None, GIT), "word must be a string"),
        (("a", [1]), "choice must be a string"),
        (("a", {"b": -1}), "count of 'b'"),
        (("a", {"b": math.nan}), "count of 'b'"),
        (("a", GIT, 0), "1 or more"),
        (("a" * 1001, GIT), "limit"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(LikelierError, match=cause):
        did_you_mean(*arguments)


def run(arguments, data):
    result = CliRunner().invoke(main, f"did-you-mean {arguments}", input=data)
    return result.exit_code, result.output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_command_reads_lists_as_people_save_them(encoding):
    assert run("groesse", "Größe \r\n\r\nGewicht\r\n".encode(encoding)) == (0, "Größe\n")


def test_the_command():
    assert run("sta -n 2", "\n".join(GIT)) == (0, "stage\nstash\n")
    assert run("xyzzy", "\n".join(GIT)) == run("xyzzy", "") == (1, "")
    assert run("--colr", "--color") == run("-- --colr", "--color") == (0, "--color\n")
    assert run("pusl --counts", "      2 pull\n      9 push\n") == (0, "push\npull\n")
    assert json.loads(run("psuh --json", "push")[1]) == [{"choice": "push", "probability": 1}]


def test_the_command_explains_bad_input():
    assert run("a --counts", "3 push\npull") == (
        2,
        "Error: Line 2 must be a count and then a choice, not 'pull'.\n",
    )
    assert "not text" in run("a", bytes(range(256)))[1]
