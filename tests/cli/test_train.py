import errno
import gzip
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from likelier import Corrector
from likelier.cli import main
from likelier.runtime import progress
from likelier.spelling.training.read import corpus, files

TEXT = "Der Bär läuft über die Straße.\nDie Häuser sind schön.\n"
RUSSIAN = "Собака бежит по улице, а кошка спит дома.\n" * 5


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(TEXT, "utf-8")
    return tmp_path


def train(*arguments, output="model", **options):
    return CliRunner().invoke(main, ["train", *arguments, "-o", output], **options)


def words():
    lexicon = Corrector.load("model")._model.lexicon
    return {lexicon.text(i) for i in range(1, lexicon.known)}


def test_train_then_fix():
    result = train("text.txt")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "9 words" in result.stderr
    fixed = CliRunner().invoke(main, ["fix", "--model", "model"], input="Der Bär läutf.")
    assert fixed.stdout == "Der Bär läuft."


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        gzip.compress(TEXT.encode()),
    ],
    ids=["bom", "utf-16", "cp1252", "crlf", "gzip"],
)
def test_however_a_text_arrives_the_model_is_the_same(folder, data):
    Corrector.train([TEXT]).save("expected")
    (folder / "other.txt").write_bytes(data)
    assert train("other.txt").exit_code == 0
    assert (folder / "model").read_bytes() == (folder / "expected").read_bytes()


def test_standard_input():
    assert train("-", input=TEXT).exit_code == 0
    assert "straße" in words()


def test_a_folder_gives_its_prose_and_nothing_else(folder):
    files = {
        "a.md": "alpha `code`\n\n    indented\n",
        "b.html": "<p class='name'>beta</p><script>script</script>",
        "deep/c.py": "variable = f(x[1])  # gamma\n",
        "news.pl": "delta is not Perl at all\n",
        "table.csv": "heading,other\n",
        "picture.png": "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0",
        "ignored.txt": "secret",
        ".gitignore": "ignored.txt\n",
    }
    for name, text in files.items():
        (folder / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / name).write_text(text, "latin-1")
    assert train("docs").exit_code == 0
    assert words() == {"alpha", "beta", "gamma", "delta", "is", "not", "perl", "at", "all"}


def test_markup_too_large_to_parse_is_streamed(folder, monkeypatch):
    monkeypatch.setattr(files, "CHUNK", 16)
    monkeypatch.setattr(corpus, "LARGEST_PARSED", 20)
    (folder / "big.html").write_text("<p>alpha beta</p>\n" * 3 + "<p>omega</p>")
    assert train("big.html").exit_code == 0
    assert words() == {"alpha", "beta", "omega"}


def test_lists_need_no_corpus(folder):
    (folder / "counts.txt").write_text("night 10\nnote 10\n")
    (folder / "more.json.gz").write_bytes(gzip.compress(b'{"day": 5}'))
    (folder / "pairs.tsv").write_text("nite\tnight\n")
    lists = "--frequencies", "counts.txt", "--frequencies", "more.json.gz", "--pairs", "pairs.tsv"
    assert train(*lists).exit_code == 0
    assert Corrector.load("model").correct_many(["nite", "dya"]) == ["night", "day"]


def test_an_encoding_that_cannot_be_detected_must_be_named(folder):
    (folder / "ru.txt").write_bytes(RUSSIAN.encode("cp1251"))
    refused = train("ru.txt")
    assert refused.exit_code == 2 and "--encoding" in refused.stderr
    assert train("ru.txt", "--encoding", "cp1251").exit_code == 0
    assert "собака" in words()


def test_a_change_of_encoding_is_refused(folder, monkeypatch):
    monkeypatch.setattr(files, "CHUNK", 256)
    (folder / "mixed.txt").write_bytes(RUSSIAN.encode() * 2 + RUSSIAN.encode("cp1251") * 4)
    assert "is not valid utf-8 throughout" in train("mixed.txt").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a CORPUS"),
        (["absent.txt"], "does not exist"),
        (["empty.txt"], "no words to learn from"),
        (["picture.png"], "picture.png is not text"),
        (["text.txt", "--base", "text.txt"], "not a Likelier model"),
        (["text.txt", "--base", "qq"], "no model file qq"),
        (["-", "--scheduler", ""], "workers cannot read"),
    ],
)
def test_bad_input(folder, arguments, message):
    (folder / "empty.txt").touch()
    (folder / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0")
    result = train(*arguments)
    assert result.exit_code == 2 and message in result.stderr
    assert not (folder / "model").exists()


@pytest.mark.parametrize("corpus", ["text.txt", "."])
def test_an_input_is_never_overwritten(folder, corpus):
    result = train(corpus, output="text.txt")
    assert result.exit_code == 2 and "one of the inputs" in result.stderr
    assert (folder / "text.txt").read_text("utf-8") == TEXT


def test_a_model_may_be_replaced_inside_its_corpus(folder):
    assert train(".").exit_code == 0
    first = (folder / "model").read_bytes()
    assert train(".").exit_code == 0
    assert (folder / "model").read_bytes() == first


def test_progress_goes_to_standard_error_unless_quiet(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    assert "Counting: 100%" in train("text.txt").stderr
    assert train("text.txt", "--quiet").output == ""


@pytest.mark.parametrize("output", ["absent/model", "locked/model"])
def test_an_unwritable_output_is_refused_before_the_work(folder, monkeypatch, output):
    (folder / "locked").mkdir(0o555)
    really_open = os.open

    def open_as_a_user(path, *rest, **options):  # root would ignore the folder's mode
        if "locked" in Path(path).parts:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        return really_open(path, *rest, **options)

    monkeypatch.setattr(os, "open", open_as_a_user)
    monkeypatch.setattr(Corrector, "train", lambda *_, **__: pytest.fail("The work began."))
    result = train("text.txt", output=output)
    assert result.exit_code == 2 and f"{output}: " in result.stderr


def start(*arguments, **options):
    command = [sys.executable, "-m", "likelier", "train", *arguments, "-o", "model"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def assert_nothing_changed(folder):
    assert sorted(path.name for path in folder.iterdir()) == ["model", "text.txt"]
    assert (folder / "model").read_text() == "old"


def test_a_write_that_runs_out_of_room_keeps_the_old_model(folder):
    resource = pytest.importorskip("resource")
    (folder / "model").write_text("old")
    with start(
        "text.txt", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    ) as process:
        assert process.communicate()[1].endswith(b"Error: model: File too large\n")
    assert process.returncode == 2
    assert_nothing_changed(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_keeps_the_old_model(folder):
    (folder / "model").write_text("old")
    with start(
        "-", "--quiet", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        process.stdin.write(TEXT.encode() * 5000)  # returns once the command is reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == 130
    assert_nothing_changed(folder)
