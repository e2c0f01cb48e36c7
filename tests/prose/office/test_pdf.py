import json
import sys

import pytest

LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


def pdf(*pages, trailer=""):
    """Each page is a text. A line that starts with a space is in Courier."""
    fonts = "".join(
        f"/{f}<</Type/Font/Subtype/Type1/BaseFont/{f}>>" for f in ("Helvetica", "Courier")
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        lines = (
            f"/{'Courier' if line[0] == ' ' else 'Helvetica'} 10 Tf ({line.strip()})'"
            for line in page.splitlines()
        )
        content = f"BT 12 TL 20 700 Td {' '.join(lines)} ET"
        objects += (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        )
    body = "".join(f"{number} 0 obj\n{it}\nendobj\n" for number, it in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n"


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (["All is well.", "You will recieve a letter."], [("page 2", "recieve")]),
        (["We met at the res-\nturant and had an excel-\nlent meal."], [("page 1", "resturant")]),
        (["It is a well-\nknown and user-\ndefined part of the Anglo-\nSaxon law."], []),
        (["The new tower is much taller\nthen the old one."], [("page 1", "then")]),
        (["It is the governm-\n1", "A running head\nentt that must decide."], []),
        (["Type this command at the prompt to begin:\n now recieve a letter"], []),
        ([" You will recieve a letter."], [("page 1", "recieve")]),
    ],
)
def test_findings(pages, expected, likelier, write):
    result = likelier("check", "--format", "json", write("a.pdf", pdf(*pages)).name)
    assert [(typo["place"], typo["word"]) for typo in json.loads(result.stdout)] == expected


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("check", pdf(""), "no text. If it is a scan"),
        ("check", pdf("Text", trailer=LOCK), "is encrypted"),
        ("check", pdf("Text")[:30], "damaged"),
        ("check", "", "damaged"),
        ("fix -w", pdf("We recieve it."), "can only be checked"),
    ],
    ids=range(5),
)
def test_refusals(command, content, cause, likelier, write):
    result = likelier(*command.split(), write("a.pdf", content).name)
    assert result.exit_code == 2 and "Error: a.pdf" in result.stderr and cause in result.stderr


def test_a_folder_needs_no_extra(likelier, write, monkeypatch):
    write("a.pdf", pdf(""))
    write("b.pdf", pdf(""))
    assert "Skipped 2 PDFs with no text." in likelier("check", ".").stderr
    monkeypatch.delitem(sys.modules, "likelier.prose.office.pdf")
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    result = likelier("check", ".")
    assert result.exit_code == 0 and "2 PDFs without the pdf extra" in result.stderr
    assert "needs the pdf extra" in likelier("check", "a.pdf").stderr
