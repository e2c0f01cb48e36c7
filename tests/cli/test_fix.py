import os
import pty
import subprocess
from pathlib import Path

import pytest

WRONG = "The café was “closed” becuase it rained.\r\nIt dosen’t open.\rWe left.\n  No line end"
RIGHT = WRONG.replace("becuase", "because").replace("dosen’t", "doesn’t")
FRENCH = """\
Le gouvernement a annoncé une nouvelle politique pour les petites entreprises
qui souhaitent exporter leurs produits dans les autres pays de la
communauté.
"""


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        *((name, "") for name in ("utf-8", "cp1252", "utf-16-le")),
        *((name, "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be")),
    ],
)
def test_only_the_words_change(likelier, write, encoding, mark):
    path = write("a.txt", (mark + WRONG).encode(encoding))
    assert likelier("fix", "a.txt").stdout_bytes == (mark + RIGHT).encode(encoding)
    assert path.read_bytes() == (mark + WRONG).encode(encoding)
    assert likelier("fix", "-w", "a.txt").exit_code == 0
    assert path.read_bytes() == (mark + RIGHT).encode(encoding)


def test_a_stray_byte_spoils_no_word(likelier, write):
    path = write("a.txt", WRONG.replace("dosen’t", "doesn’t").encode() + b" \xff\x81.")
    likelier("fix", "-w", "a.txt")
    assert path.read_bytes() == RIGHT.encode() + b" \xff\x81."


def test_one_stray_byte_leaves_a_file_utf_8(likelier, write):
    path = write("a.txt", b"It isn\x92t late.\n" + WRONG.encode())
    assert likelier("check", "a.txt").stdout.startswith("a.txt:2:23: becuase")
    likelier("fix", "-w", "a.txt")
    assert path.read_bytes() == b"It isn\x92t late.\n" + RIGHT.encode()


@pytest.mark.parametrize("options", [[], ["--column", "review"]])
def test_colour_escapes_are_text(likelier, write, options):
    text = "review\nWe left becuase it \x1b[31m rained \x1b[0m\n"
    write("a.txt", text)
    assert likelier("fix", "a.txt", *options).stdout == text.replace("becuase", "because")


def test_permissions_and_links_stay(likelier, write):
    path = write("real/a.txt", WRONG)
    path.chmod(0o750)
    Path("link.txt").symlink_to(path)
    likelier("fix", "-w", "link.txt", "real")
    assert Path("link.txt").is_symlink()
    assert path.read_bytes() == RIGHT.encode()
    assert path.stat().st_mode & 0o777 == 0o750
    assert list(Path("real").iterdir()) == [path]


def test_a_clean_file_is_not_touched(likelier, write):
    path = write("a.txt", RIGHT)
    os.utime(path, (0, 0))
    likelier("fix", "-w", ".")
    assert path.stat().st_mtime == 0


def test_the_diff_is_a_patch_that_does_what_w_does(likelier, write):
    texts = {
        "é b.txt": WRONG.encode("cp1252"),
        "docs/a b.md": (WRONG + "\n" + "Fine.\n" * 9 + WRONG).encode("utf-8-sig"),
    }
    paths = [write(name, text) for name, text in texts.items()]
    patch = likelier("fix", "--diff", ".").stdout_bytes
    assert [path.read_bytes() for path in paths] == list(texts.values())
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, check=True)
    patched = [path.read_bytes() for path in paths]
    assert patched[0] == RIGHT.encode("cp1252")
    for name, text in texts.items():
        write(name, text)
    likelier("fix", "-w", ".")
    assert [path.read_bytes() for path in paths] == patched


def test_code_stays_and_comments_change(likelier, write):
    code = 'def recieve(teh):\n    """Retrun the {}."""\n    return "teh mesage"  # {} it works\n'
    path = write("a.py", code.format("mesage", "becuase"))
    likelier("fix", "-w", "a.py")
    assert path.read_text() == code.format("message", "because").replace("Retrun", "Return")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.rst"])
def test_a_french_paragraph_is_left_alone(likelier, write, name):
    write(name, f"We left becuase it rained.\n\n{FRENCH}")
    assert likelier("fix", name).stdout == f"We left because it rained.\n\n{FRENCH}"


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.py", "def f():\n    'It doesnt work at all.'\n", "end the string"),
        ("a.rst", "The goverment\n=============\n", "outgrow its underline"),
        ("a.rst", "+---------------+\n| The goverment |\n+---------------+\n", "line up"),
        ("a.rst", "=== =============\nOne The goverment\n=== =============\n", "line up"),
        ("a.rst", "The goverment\n================\n\nSee `The goverment`_.\n", "a link points"),
        ("a.md", "# The goverment\n\nSee [above](#the-goverment).\n", "a link points"),
    ],
)
def test_a_fix_that_would_break_the_file_is_reported_but_not_made(
    likelier, write, name, text, reason
):
    path = write(name, text)
    assert reason in likelier("fix", "-w", name).stderr
    assert path.read_text() == text
    assert likelier("check", name).exit_code == 1


def test_a_heading_is_fixed_where_that_is_safe(likelier, write):
    write("a.rst", "The goverment\n==============\n\nNot becuase\n-----------\n")
    expected = "The government\n==============\n\nNot because\n-----------\n"
    assert likelier("fix", "a.rst").stdout == expected


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ("y\nn\n\n", "because becuase because"),
        ("what\n9\n1\ne\nas\nn\n", "because as becuase"),
        ("n\na\n", "becuase because because"),
        ("v\ny\ny\n", "becuase becuase becuase"),
        ("y\nq\ny\n", "because becuase becuase"),
        ("y\n", "because becuase becuase"),
    ],
)
def test_interactive(likelier, write, answers, words):
    lines = "We left {} it rained.\n" * 3
    path = write("a.txt", lines.format(*["becuase"] * 3))
    assert likelier("fix", "-i", "a.txt", stdin=answers).exit_code == 0
    assert path.read_text() == lines.format(*words.split())


@pytest.mark.parametrize(
    "arguments",
    [["-w"], ["."], ["-w", "--diff", "a.txt"], ["-w", "a.txt", "absent.txt"], ["a.png"]],
)
def test_bad_usage_changes_nothing(likelier, write, arguments):
    path = write("a.txt", WRONG)
    write("a.png", b"\x89PNG\r\n\x1a\n\0\0")
    assert likelier("fix", *arguments).exit_code == 2
    assert path.read_bytes() == WRONG.encode()


def test_output_may_be_the_input(likelier, write):
    path = write("a.txt", WRONG)
    likelier("fix", "a.txt", "-o", "a.txt")
    assert path.read_bytes() == RIGHT.encode()


@pytest.mark.parametrize(
    "template",
    [
        b"",
        b"\xef\xbb\xbfWe left %s it rained.\r\n\0\xff caf\xe9 \xe2\x80",
        b"It doesn\x92t matter %s it rained.",
        b"We left %s it rained. " * 10_000,
    ],
    ids=["empty", "invalid", "cp1252", "long"],
)
def test_standard_input_keeps_every_other_byte(likelier, template):
    result = likelier("fix", stdin=template.replace(b"%s", b"becuase"))
    assert result.stdout_bytes == template.replace(b"%s", b"because")


def test_standard_input_in_utf_16(likelier):
    assert likelier("fix", stdin=WRONG.encode("utf-16")).stdout_bytes == RIGHT.encode("utf-16")


def test_a_line_is_answered_before_the_next_is_typed(program):
    with subprocess.Popen([*program, "fix"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as fix:
        for _ in range(2):
            fix.stdin.write(b"We left becuase it rained.\n")
            fix.stdin.flush()
            assert fix.stdout.readline() == b"We left because it rained.\n"


@pytest.mark.parametrize("options", [[], ["--column", "review"]])
@pytest.mark.parametrize(
    ("folder", "name", "elsewhere"),
    [
        (".", "{root}/docs/a.txt", False),
        (".", "link.txt", False),
        (".", "linked/a.txt", False),
        ("docs", "../docs/a.txt", False),
        ("other", "../docs/a.txt", True),
        ("other", "{root}/link.txt", True),
    ],
)
def test_git_takes_the_patch_however_a_file_is_named(
    likelier, write, monkeypatch, options, folder, name, elsewhere
):
    root = Path.cwd()
    subprocess.run(["git", "init", "-q"], check=True)
    text = "review\r\n" + ("We left becuase it rained.\r\n" + "Fine.\r\n" * 8) * 2 + "Not becuase"
    path = root / write("docs/a.txt", text)
    Path("other").mkdir()
    Path("link.txt").symlink_to(path)
    Path("linked").symlink_to("docs")
    monkeypatch.chdir(folder)
    result = likelier("fix", "--diff", name.format(root=root), *options)
    assert result.stderr == f"Apply this patch in {root}.\n" * elsewhere
    subprocess.run(["git", "apply"], input=result.stdout_bytes, cwd=root if elsewhere else None)
    assert path.read_bytes().decode() == text.replace("becuase", "because")


@pytest.mark.parametrize("options", [[], ["--column", "review"]])
def test_utf_16_is_shown_and_does_not_spoil_the_patch(likelier, write, options):
    text = "review\nWe left becuase it rained.\n"
    paths = [write(f"{name}.txt", text.encode(name)) for name in ("ascii", "utf-16", "utf-8")]
    result = likelier("fix", "--diff", *map(str, paths), *options)
    assert "Git cannot patch utf-16.txt" in result.stderr and "@@ utf-16.txt:2" in result.stdout
    subprocess.run(["git", "apply"], input=result.stdout_bytes, check=True)
    assert ["because" in path.read_text(path.stem) for path in paths] == [True, False, True]


def test_a_patch_of_a_table_from_a_pipe(program):
    command = [*program, "fix", "--diff", "--column", "a"]
    patch = subprocess.run(command, input=b"a\nNot becuase\n", capture_output=True).stdout
    assert patch.endswith(b" a\n-Not becuase\n+Not because\n")


@pytest.mark.parametrize(
    ("project", "word_file"),
    [
        ({}, "docs/.likelier-words.txt"),
        ({".git/HEAD": ""}, ".likelier-words.txt"),
        ({"pyproject.toml": "[tool.likelier]\nword-files = ['ours']", "ours": "a"}, "ours"),
    ],
)
def test_never_is_remembered_by_later_runs(likelier, write, monkeypatch, project, word_file):
    for name, content in project.items():
        write(name, content)
    text = "We left becuase it rained. She is taller then me. Becuase of that, we left.\n"
    write("docs/a.txt", text)
    told = likelier("fix", "-i", "docs", stdin="v\nv\nn\n").stderr
    assert f"Added becuase to {Path(word_file).resolve()}." in told
    assert Path(word_file).read_text().split("\n")[-3:] == ["becuase", "then", ""]
    assert likelier("check", ".").exit_code == 0
    monkeypatch.chdir("docs")
    assert likelier("fix", stdin=text).stdout == likelier("fix", "a.txt").stdout == text


def test_never_keeps_a_word_files_encoding_and_line_ends(likelier, write):
    words = write(".likelier-words.txt", "café\r\nzorblat".encode("utf-16"))
    write("a.txt", "We left becuase it rained.\n" * 2)
    likelier("fix", "-i", "a.txt", stdin="v\n")
    assert words.read_bytes() == "café\r\nzorblat\r\nbecuase\r\n".encode("utf-16")


def test_a_long_line_is_answered_though_it_might_be_wrapped(program):
    line = b"We all left the garden early on that day becuase it rained\n"
    with subprocess.Popen([*program, "fix"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as fix:
        for _ in range(2):
            fix.stdin.write(line)
            fix.stdin.flush()
            assert fix.stdout.readline() == line.replace(b"becuase", b"because")


def test_a_line_typed_at_a_terminal_is_answered(program):
    line = b"We all left the garden early on that day becuase it rained\n"
    keyboard, terminal = pty.openpty()
    with subprocess.Popen([*program, "fix"], stdin=terminal, stdout=subprocess.PIPE) as fix:
        os.write(keyboard, line)
        assert fix.stdout.readline() == line.replace(b"becuase", b"because")
        os.write(keyboard, b"\x04")
    assert fix.returncode == 0
