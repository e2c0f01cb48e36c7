import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from likelier import Corrector
from likelier.errors import LikelierError
from likelier.io.model_names import ModelName
from likelier.io.settings import find_settings
from likelier.spelling.engines.hunspell.installed import choose, dictionaries
from likelier.spelling.registry import VERIFIED, _mapped

# Gets as far as writing its draft, and stays there.
STALLED = """
import time, likelier.spelling.registry as registry
def build(code, name, files, path):
    path.with_name(".likelier-0.tmp").write_bytes(b"half")
    print(flush=True)
    time.sleep(60)
registry._build = build
registry.open_model("xx")
"""


def kept():
    return sorted(path.suffix for path in Path("cache").rglob("*.*") if path.suffix != VERIFIED)


def test_two_first_uses_build_once(install, builds, likelier):
    install("xx_XX")
    assert "xx-XX  built on first use" in likelier("languages").stdout
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda name: Corrector.load(name).correct("kalla"), ["xx", "xx_xx"])
    assert (list(answers), builds) == (["kala", "kala"], ["xx_XX"])
    listing = likelier("languages").stdout
    assert "xx-XX  ready" in listing and "\nzh " in listing and " de " in listing


def test_a_killed_build_leaves_nothing_in_the_way(install):
    install("xx")
    with subprocess.Popen([sys.executable, "-c", STALLED], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert kept() == [".tmp"]
    assert Corrector.load("xx").correct("kalla") == "kala"
    assert kept() == [".likelier"]


def test_an_updated_dictionary_gets_a_new_model_and_the_old_runs_on(install):
    install("xx")
    old = Corrector.load("xx")
    for word in "kalla", "kalas":
        install("xx", f"kala talo {word}")
        assert word in Corrector.load("xx") and word not in old
    assert kept() == [".likelier"] * 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:5000],
        lambda data: b"",
        lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
        lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
    ],
    ids=["truncated", "empty", "half zeroed", "one bit"],
)
def test_a_damaged_model_is_built_again(install, builds, damage):
    install("xx")
    Corrector.load("xx")
    _mapped.cache_clear()
    (path,) = Path("cache").rglob("*.likelier")
    path.write_bytes(damage(path.read_bytes()))
    assert (Corrector.load("xx").correct("kalla"), len(builds)) == ("kala", 2)


def test_an_untouched_model_is_not_read_whole_again(install, monkeypatch):
    install("xx")
    Corrector.load("xx")
    _mapped.cache_clear()
    monkeypatch.delattr("likelier.io.storage.load")
    assert Corrector.load("xx").correct("kalla") == "kala"


@pytest.mark.parametrize(("name", "local"), [("xx", "xx"), ("xx", "xx_XX"), ("xx-YY", "xx_YY")])
def test_the_working_folder_serves_only_what_is_not_installed(install, write, name, local):
    write(f"{local}.aff", "SET UTF-8\n")
    write(f"{local}.dic", "1\nzorblat\n")
    assert "zorblat" in Corrector.load(name)
    install("xx")
    assert "zorblat" not in Corrector.load(name)


def test_a_cache_that_cannot_be_written_is_named(install, write):
    install("xx")
    write("cache", "a file")
    with pytest.raises(LikelierError, match="XDG_CACHE_HOME"):
        Corrector.load("xx")


@pytest.mark.parametrize(
    ("name", "message"),
    [("de", "apt install hunspell-de-de"), ("pt_br", "hunspell-pt-br"), ("qq", "DICPATH")],
)
def test_a_missing_dictionary_names_the_remedy(install, likelier, name, message):
    result = likelier("fix", "--model", name, stdin="text")
    assert result.exit_code == 2 and message in result.stderr


def test_a_missing_extra_names_the_remedy(install, likelier, monkeypatch):
    install("xx")
    monkeypatch.setitem(sys.modules, "platformdirs", None)
    assert "pip install '.[languages]'" in likelier("fix", "--model", "xx", stdin="a").stderr
    assert "needs pip install '.[languages]'" in likelier("languages").stdout


@pytest.mark.parametrize(
    ("name", "chosen"),
    [("de", "de_DE"), ("de-AT", "de_AT"), ("de-CH", None), ("fr-CA", "fr"), ("sv", "sv_SE")],
)
def test_which_dictionary_serves_a_name(install, name, chosen):
    for stem in "de_AT", "de_DE", "de_DE_frami", "fr", "sv_FI", "sv_SE":
        install(stem)
    path = choose(ModelName(name), dictionaries())
    assert (path and path.stem) == chosen


@pytest.mark.parametrize("name", ["en-gb", "EN_GB"])
def test_a_name_may_be_in_any_case(likelier, write, name):
    assert likelier("fix", "--model", name, stdin="my color").stdout == "my colour"
    write("likelier.toml", f'model = "{name}"')
    assert find_settings(Path.cwd()).model == "en-GB"


def test_a_file_comes_before_a_language(scratch_folder):
    Corrector.train(["the zorblat"], channel="nearest").save("de")
    assert "zorblat" in Corrector.load("de")
