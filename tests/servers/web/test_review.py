import os
from pathlib import Path

import docx
import polars as pl
import pytest

NOTES = ["A glass of watre, plese.", "Fine.", "A glass of watre, plese."]


def write_back(client, survey, changes, **more):
    sent = {"survey": survey["survey"], "changes": changes, **more}
    return client.post("/api/review/write", json=sent)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_only_what_was_accepted_is_written(serve, write, encoding):
    text = "# Café notes\r\n\r\nTeh café has a glass of watre.\r\nWait untill noon, `plese`.\r\n"
    file = write("docs/a.md", text.encode(encoding))
    write("outside.md", "We recieve it.")
    survey = (client := serve("docs")).post("/api/review").json()
    assert [f["word"] for f in survey["findings"]] == ["Teh", "watre", "untill"]
    shown = [survey["findings"][1][key] for key in ("file", "line", "before", "after")]
    assert shown == ["a.md", 3, "Teh café has a glass of ", "."]
    assert write_back(client, survey, {2: "until", 0: "Our"}).json() == {"written": 2, "errors": []}
    assert file.read_bytes() == text.replace("Teh", "Our").replace("untill", "until").encode(
        encoding
    )


def test_a_file_that_changed_is_left_and_the_rest_are_written(serve, write):
    changed, other = write("a.md", "A glass of watre."), write("b.md", "Wait untill noon.")
    survey = (client := serve(".")).post("/api/review").json()
    before = changed.stat()
    changed.write_text("A drink of watre.")
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    answer = write_back(client, survey, {0: "water", 1: "until"}).json()
    assert answer["written"] == 1 and "a.md" in answer["errors"][0]
    assert (changed.read_text(), other.read_text()) == ("A drink of watre.", "Wait until noon.")
    assert write_back(client, survey, {1: "until"}).json()["written"] == 0


def test_no_link_leads_out_of_the_path(serve, write):
    inside, outside = write("docs/a.md", "A glass of watre."), write("b.md", "We recieve it.")
    Path("docs/link.md").symlink_to(outside.resolve())
    survey = (client := serve("docs")).post("/api/review").json()
    assert [finding["word"] for finding in survey["findings"]] == ["watre"]
    inside.replace(outside)
    inside.symlink_to(outside.resolve())
    assert write_back(client, survey, {0: "water"}).json()["written"] == 0
    assert outside.read_text() == "A glass of watre."


def test_a_bad_request_writes_nothing(serve, write):
    write("a.py", "# Wait untill noon.\n")
    old = (client := serve(".")).post("/api/review").json()
    file = write("a.py", "# A glass of watre. Wait untill noon.\n")
    survey = client.post("/api/review").json()
    assert client.post("/api/review").json()["survey"] == survey["survey"]
    assert write_back(client, old, {0: "water"}).status_code == 409
    for bad in [{1: "a\nimport os"}, {1: None}, {2: "a"}, {-1: "a"}, {"../a": "a"}]:
        assert write_back(client, survey, {0: "water"} | bad).status_code == 400
    assert file.read_text() == "# A glass of watre. Wait untill noon.\n"


def test_a_word_is_added_to_its_project_s_list(serve, write):
    write(".git/HEAD", "")
    write("docs/a.md", "A good resturant.")
    survey = (client := serve(".")).post("/api/review").json()
    write_back(client, survey, {}, words=[0])
    assert Path(".likelier-words.txt").read_text() == "resturant\n"
    assert client.post("/api/review").json()["findings"] == []


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet", "enum.parquet", "xlsx"])
def test_one_of_two_like_cells_can_be_fixed(serve, kind):
    name, table = f"a.{kind}", pl.DataFrame({"note": NOTES, "other": NOTES})
    if kind == "enum.parquet":
        table = table.cast({"note": pl.Enum(NOTES[:2])})
    save, read = {
        "csv": (table.write_csv, pl.read_csv),
        "jsonl": (table.write_ndjson, pl.read_ndjson),
        "xlsx": (table.write_excel, pl.read_excel),
    }.get(kind, (table.write_parquet, pl.read_parquet))
    save(name)
    survey = (client := serve(name, ("note",))).post("/api/review").json()
    assert [f["word"] for f in survey["findings"]] == ["watre", "plese"] * 2
    assert all(finding["explanation"] for finding in survey["findings"])
    assert write_back(client, survey, {3: "please", 2: "water"}).json()["errors"] == []
    expected = {"note": [*NOTES[:2], "A glass of water, please."], "other": NOTES}
    assert read(name).to_dict(as_series=False) == expected
    assert "changed" in write_back(client, survey, {0: "water"}).json()["errors"][0]


def test_a_document_is_written_only_if_it_is_the_path(serve):
    document = docx.Document()
    document.add_paragraph("A glass of watre.")
    document.save("a.docx")
    survey = serve(".").post("/api/review").json()
    assert survey["findings"] == [] and "a.docx has 1 typo" in survey["errors"][0]
    survey = (client := serve("a.docx")).post("/api/review").json()
    assert write_back(client, survey, {0: "water"}).json()["written"] == 1
    assert docx.Document("a.docx").paragraphs[0].text == "A glass of water."
