import json
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TYPO = "We stayed in becuase it rained.\n"


@pytest.fixture
def found(likelier):
    def run(*arguments, keys=("word",), stdin=None):
        result = likelier("check", "--format=json", *arguments, stdin=stdin)
        assert result.exit_code < 2, result.stderr
        return [" ".join(str(each.get(key)) for key in keys) for each in json.loads(result.stdout)]

    return run


def git(*arguments):
    identity = "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def test_identifiers_are_reported_and_never_fixed(likelier, write, found):
    files = {
        "a.py": 'def recieveData(MAX_LENGHT):\r\n    print("Done.\\nSeperate the rows")\r\n',
        "b.json": '{"title": "We could not find teh file"}',
        "c.csv": "id,note\n1,definately late\n",
        "d.po": '"Language: fr\\n"\nmsgid "Your adress"\n'
        'msgstr "Votre adresse ne se trouve pas dans le fichier"\n',
        "enviroment/calulator.txt": "Fine.\n",
        "enviroment/z.txt": "Fine.\n",
    }
    for name, text in files.items():
        write(name, text)
    assert found(".", keys=("line", "column", "word", "correction")) == [
        *("1 5 recieve None", "1 21 LENGHT None", "2 19 Seperate None", "1 30 teh None"),
        *("2 3 definately None", "2 13 adress None", "1 1 enviroment None", "1 1 calulator None"),
    ]
    write("likelier.toml", "identifiers = true\nstrict = true")
    assert likelier("check", ".").stderr.startswith(
        "Read 7 files: 8 typos in 5 files. Skipped none"
    )
    assert found("--no-identifiers", ".") == []
    likelier("fix", "-w", ".")
    assert {name: Path(name).read_bytes().decode() for name in files} == files


def test_identifiers_leave_what_is_meant(write, found):
    write("a.c", 'int nnumber = O_WRONLY, offsetp, ba, nd; char *u = "http://a.org/recieve";')
    write("b.py", "recieve = 1  # likelier:ignore\n# likelier:off\nseperate = 2\n")
    write("locales/fr/app.json", '{"a": "adresse"}')
    write("messages_fr.properties", "a = exemple")
    write("c.json", '["Nous ne pouvons pas trouver le fichier que vous avez demandé", "adresse"]')
    write(
        "e.1", ".TH E 1\nNous ne pouvons pas trouver cette adresse dans le fichier que vous avez.\n"
    )
    write("d.py", "referer_adress = 1"), write(".likelier-words.txt", "adress referer")
    assert found(".") == []


def test_strict_adds_unknown_words(write, found):
    write("a.md", "Ask Zorblatix for a hour of the time.\n")
    expected = ["Zorblatix unknown-word", "a article"]
    assert found("--strict", ".", keys=("word", "rule")) == expected
    assert found("--strict", "-", stdin=TYPO, keys=("word", "rule")) == ["becuase None"]


def test_since(likelier, write, found):
    filler = "".join(f"This is line {number}.\n" for number in range(20))
    write("old.txt", TYPO), write("moved.txt", TYPO + filler), write("é [a].txt", TYPO + "Fine.\n")
    git("init", "-b", "main"), git("add", "."), git("commit", "-m", "Start")
    git("config", "diff.interHunkContext", "9"), git("config", "color.ui", "always")
    git("checkout", "-b", "topic"), git("mv", "moved.txt", "renamed.txt")
    write("renamed.txt", TYPO + filler + TYPO)
    git("commit", "-am", "Move"), git("checkout", "main")
    write("old.txt", "Mended.\n")
    git("commit", "-am", "Mend"), git("checkout", "topic")
    write("é [a].txt", "Fine.\rFine.\n" + TYPO + "Fine.\n" + TYPO), write("new.txt", TYPO)
    expected = ["new.txt 1", "renamed.txt 22", "é [a].txt 5"]
    assert found("--since", "main", ".", keys=("file", "line")) == expected
    write("likelier.toml", 'since = "main"')
    assert found(".", keys=("file", "line")) == expected
    assert len(found("--since", "", ".")) == 6
    for revision in ("nowhere", "--output=written", "main..topic"):
        result = likelier("check", f"--since={revision}", "likelier.toml")
        assert (result.exit_code, "knows no revision" in result.stderr) == (2, True)
    assert not Path("written").exists()


def test_since_needs_a_repository(likelier, write):
    result = likelier("check", "--since", "HEAD", str(write("a.txt", TYPO)))
    assert (result.exit_code, "in no repository" in result.stderr) == (2, True)


def test_a_column_by_row(likelier, write, found):
    cells = ["All is well.", None, TYPO.strip()]
    write("a.csv", f"Review,other\n{cells[0]},becuase\n,x\n{cells[2]},x\n")
    write("a.jsonl", "".join(json.dumps({"Review": cell}) + "\n" for cell in cells))
    table = pa.table({"Review": pa.array(cells).dictionary_encode()})
    pq.write_table(table, "a.parquet", row_group_size=2)
    keys = "line", "field", "column", "correction"
    expected = [f"{row} Review 14 because" for row in (4, 3, 3)]
    assert found("--column=review", "a.csv", "a.jsonl", "a.parquet", keys=keys) == expected
    assert found("--column=review", "-", keys=keys, stdin=Path("a.csv").read_text()) == expected[:1]

    def shown(form):
        return likelier("check", "--column=review", "--format", form, "a.csv").stdout

    assert shown("text").startswith("a.csv:4: Review: becuase -> because")
    assert shown("github").startswith("::error file=a.csv,line=4,title=Spelling::Review: becuase")
    [result] = json.loads(shown("sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 4}
    assert "fixes" not in result
    assert likelier("check", "--column=absent", "a.csv").exit_code == 2
    write("likelier.toml", 'columns = { "a.*" = ["review"] }')
    assert found(".", keys=keys) == expected
    assert likelier("fix", "a.csv").stdout.count("because") == 1
