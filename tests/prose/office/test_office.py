"""Word's and LibreOffice's documents, through the command line. data/sample.fodt has the key."""

import json
import random
import re
import subprocess
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import docx
import pytest
import yaml
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from likelier import LikelierError
from likelier.checker.office import OfficeDocument
from likelier.prose.office import docx as reader
from likelier.spelling.results import Edit

DATA = Path(__file__).parent / "data"
PLACES = [
    *(f"paragraph {number}" for number in (1, 2, 2, 3, 3, 4, 6, 9, 11, 11)),
    *(f"{kind} 1" for kind in ("text box", "image", "footnote", "endnote")),
    *("header 1", "footer 1", "comment 1"),
]


@pytest.fixture(params=["sample.docx", "sample.odt"])
def sample(request, write):
    return write(request.param, (DATA / request.param).read_bytes())


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(path, changes):
    new = parts(path) | changes
    with ZipFile(path, "w") as archive:
        for name, content in new.items():
            archive.writestr(name, content)


def words(path):
    """All character data and attributes, by a plain reading that knows nothing of the format."""
    found = []
    for name, xml in parts(path).items():
        if name.endswith(".xml"):
            root = ElementTree.fromstring(xml)
            found += "".join(root.itertext()), *(v for e in root.iter() for v in e.attrib.values())
    return " ".join(found)


def written(body, name="a.docx"):
    """A document of python-docx's, with these paragraphs. A run's text stands in brackets."""
    document = docx.Document()
    body = re.sub(r"\[(<.*/>)?([^]]*)\]", r'<w:r>\1<w:t xml:space="preserve">\2</w:t></w:r>', body)
    for line in body.split("\n"):
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{line}</w:p>"))
    document.save(name)
    return Path(name)


def test_findings_name_their_places(sample, likelier):
    found = json.loads(likelier("check", "--identifiers", "--format", "json", sample.name).stdout)
    assert [typo["place"] for typo in found] == PLACES
    assert {typo["word"] for typo in found} == {"recieve", "untill"}
    line = f'{sample}: paragraph 6: recieve -> receive in "We recieve the goods."'
    assert line in likelier("check", sample.name).stdout.splitlines()
    assert '"fixes"' not in likelier("check", "--format", "sarif", sample.name).stdout


def test_only_prose_changes(sample, likelier):
    before, text = parts(sample), words(sample)
    result = likelier("fix", "-w", sample.name)
    assert "Fixed 16 typos" in result.stderr and "touches a tracked change" in result.stderr
    assert words(sample) == text.replace("recieve", "receive")
    after = parts(sample)
    assert list(after) == list(before)
    for name, old in before.items():
        assert after[name] == old or b"recieve" in old
        tags = (re.findall(rb"<[^ >]+", part) for part in (old, after[name]))
        assert next(tags) == next(tags)


def test_tracked_changes_keep_the_old_words(sample, likelier):
    old = words(sample).count("recieve")
    result = likelier("fix", "-w", "--track", sample.name)
    assert "Fixed 14 typos" in result.stderr and result.stderr.count("cannot be tracked") == 2
    assert words(sample).count("recieve") == old
    left = json.loads(likelier("check", "--format", "json", sample.name).stdout)
    assert [typo["place"] for typo in left] == ["paragraph 11", "image 1", "comment 1"]
    xml = b"".join(xml for name, xml in parts(sample).items() if name.endswith(".xml"))
    ids = re.findall(rb'(?:<w:(?:ins|del) w|xml):id="(\w+)"', xml)
    assert len(ids) == len(set(ids)) >= 30
    points = re.findall(rb'<text:change(?:-start)? text:change-id="(\w+)"', xml)
    assert sample.suffix == ".docx" or sorted(points) == sorted(ids)


@pytest.mark.parametrize("seed", range(2))
def test_a_word_may_be_split_anywhere(seed, likelier):
    chance, document = random.Random(seed), docx.Document()
    wrong = "We recieve alot of letters & <cards>, and definately read them."
    for _ in range(10):
        paragraph, cuts = document.add_paragraph(), sorted(chance.choices(range(63), k=12))
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            paragraph.add_run(wrong[start:end]).bold = chance.choice([True, None])
    document.save("a.docx")
    right = "We receive a lot of letters & <cards>, and definitely read them."

    def letters(name, path):
        body = docx.Document(name).element.body
        return [
            [(c, e.getparent().rPr is None) for e in p.xpath(path) for c in e.text or ""]
            for p in body[:-1]
        ]

    likelier("fix", "a.docx", "-o", "b.docx")
    likelier("fix", "--track", "a.docx", "-o", "c.docx")
    assert [paragraph.text for paragraph in docx.Document("b.docx").paragraphs] == [right] * 10
    assert letters("c.docx", ".//w:t") == letters("b.docx", ".//w:t")  # all accepted
    assert letters("c.docx", "w:r/w:t | .//w:delText") == letters("a.docx", ".//w:t")  # rejected


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


CONTROL = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>[recieve]</w:sdtContent></w:sdt>"
OLD_FORMAT = '<w:rPrChange w:id="1"><w:rPr/></w:rPrChange>'


@pytest.mark.parametrize(
    ("word", "outcome"),
    [
        ("[rec]<w:proofErr/><w:r><w:softHyphen/></w:r>[ieve]", "fixed"),
        ('<w:r><w:rPr><w:noProof w:val="0"/></w:rPr><w:t>recieve</w:t></w:r>', "fixed"),
        ('<w:r><w:rPr><w:lang w:val="x-none"/></w:rPr><w:t>recieve</w:t></w:r>', "fixed"),
        ("<w:r><w:tab/><w:t>recieve</w:t><w:br/></w:r>", "fixed"),
        (CONTROL.format("<w:text/>"), "fixed"),
        (mark("begin") + mark("end") + "[recieve]", "fixed"),
        ("[re]<w:ins>[cieve]</w:ins>", "reported"),
        ("[rec]<w:del><w:r><w:delText>e</w:delText></w:r></w:del>[ieve]", "reported"),
        (f"<w:r><w:rPr><w:b/>{OLD_FORMAT}</w:rPr><w:t>recieve</w:t></w:r>", "reported"),
        ("<w:r><w:rPr><w:noProof/></w:rPr><w:t>recieve</w:t></w:r>", ""),
        ("<w:r><w:rPr><w:vanish/></w:rPr><w:t>recieve</w:t></w:r>", ""),
        ('<w:r><w:rPr><w:rStyle w:val="MacroTextChar"/></w:rPr><w:t>recieve</w:t></w:r>', ""),
        ('<w:r><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr><w:t>re</w:t></w:r>[cieve]', ""),
        ('[recieve]<w:r><w:rPr><w:lang w:val="fr-FR"/></w:rPr><w:t>z</w:t></w:r>', ""),
        (mark("begin") + mark("separate") + "[recieve]" + mark("end"), ""),
        ("<w:fldSimple>[recieve]</w:fldSimple>", ""),
        (CONTROL.format("<w:dataBinding/>"), ""),
        ("<m:oMath><m:r><m:t>recieve</m:t></m:r></m:oMath>", ""),
        ("<w:moveFrom>[recieve]</w:moveFrom>", ""),
    ],
)
def test_marks_on_a_word(word, outcome, likelier):
    path = written(f"[You will ]{word}[ a letter from us.]")
    assert likelier("check", "a.docx").exit_code == bool(outcome)
    old = path.read_bytes()
    likelier("fix", "-w", "a.docx")
    assert "receive" in words(path) if outcome == "fixed" else path.read_bytes() == old


def test_a_drop_cap_belongs_to_its_word(likelier):
    written('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>[Y]\n[esterday we went to the shop.]')
    assert likelier("check", "--strict", "a.docx").exit_code == 0


def test_a_typescript_is_no_code(likelier):
    document = docx.Document()
    document.styles["Normal"].font.name = "Courier New"
    document.add_paragraph("You will recieve a letter.")
    document.add_paragraph("server recieve --all")
    document.save("a.docx")
    likelier("fix", "-w", "a.docx")
    texts = [paragraph.text for paragraph in docx.Document("a.docx").paragraphs]
    assert texts == ["You will receive a letter.", "server recieve --all"]


@pytest.mark.parametrize(("times", "status"), [(1, 0), (10, 1)])
def test_much_english_outweighs_a_setting(times, status, likelier):
    run = '<w:r><w:rPr><w:lang w:val="de-DE"/></w:rPr><w:t>{}</w:t></w:r>'
    written(run.format("It is the first of the letters. " * times + "You recieve it."))
    result = likelier("check", "a.docx")
    assert result.exit_code == status and ("another language" in result.stderr) == (not status)


@pytest.mark.parametrize("prefix", [b"ns0", b""])
def test_any_prefix_will_do(prefix, likelier):
    path = written("[You will recieve a letter.]")
    body = b"<w:document %b><w:body><w:p><w:r><w:t>You will recieve a letter.</w:t></w:r></w:p>"
    body = (body + b"</w:body></w:document>").replace(b"w:", prefix and prefix + b":")
    declaration = b'xmlns%b="%b"' % (prefix and b":" + prefix, reader.NAMESPACES[0].encode())
    repacked(path, {"word/document.xml": body % declaration})
    likelier("fix", "-w", "--track", "a.docx")
    assert docx.Document("a.docx").element.xpath(".//w:ins[@w:author]//w:t/text()") == ["receive"]


def test_a_folder_is_checked_but_not_rewritten(sample, likelier, write):
    old = sample.read_bytes()
    write("cut.docx", old[:1000])
    write("~$sample.docx", b"\x06Editor")
    write("tests/data/b.docx", old)
    result = likelier("check", ".")
    assert result.exit_code == 1 and len(result.stdout.splitlines()) == len(PLACES)
    assert result.stderr.startswith("Skipped cut.docx: a damaged or encrypted document.\nRead 1 ")
    result = likelier("fix", "-w", ".")
    assert result.exit_code == 0 and "only if it is named" in result.stderr
    assert sample.read_bytes() == old


def test_the_pre_commit_hook_checks_documents(sample, likelier, write):
    hooks = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
    assert [hook["types"] for hook in hooks] == [["file"], ["text"]]
    command = hooks[0]["entry"].split()[1:]
    others = [write(name, b"\x89PNG\0\0").name for name in ("a.png", "damaged.pdf", "damaged.odt")]
    assert likelier(*command, *others).exit_code == 0
    result = likelier(*command, *others, sample.name)
    assert result.exit_code == 1 and result.stdout == likelier("check", sample.name).stdout


def test_other_ways_in_and_out(sample, likelier):
    assert (
        f"@@ {sample}: footnote 1 @@\n-recieve\n+receive"
        in likelier("fix", "--diff", sample.name).stdout
    )
    piped = likelier("fix", "--stdin-filename", f"b{sample.suffix}", stdin=sample.read_bytes())
    likelier("fix", "-i", sample.name, stdin="\n" * len(PLACES))
    assert parts(BytesIO(piped.stdout_bytes)) == parts(sample) != parts(DATA / sample)


def test_since_takes_a_changed_document_whole(sample, likelier):
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"):
        subprocess.run(["git", *command.split()], check=True)
    assert likelier("check", "--since", "HEAD", ".").exit_code == 0
    likelier("fix", "-w", sample.name)
    assert "untill" in likelier("check", "--since", "HEAD", ".").stdout


def test_only_documents_can_be_tracked(likelier, write):
    result = likelier("fix", "-w", "--track", write("a.md", "We recieve it.").name)
    assert result.exit_code == 2 and "a.md is not one" in result.stderr


def protection(kind):
    rule = f'<w:documentProtection w:edit="{kind}" w:enforcement="1"/>'
    return {"word/settings.xml": f"<w:settings {nsdecls('w')}>{rule}</w:settings>"}


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("sample.docx", b"", "is empty"),
        ("sample.docx", b"Plain text", "not the zip file"),
        ("sample.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is encrypted"),
        ("sample.docx", (DATA / "sample.odt").read_bytes(), "not Word's"),
        ("sample.docx", {"word/document.xml": "<workbook/>"}, "not one of Word's"),
        ("sample.docx", {"word/footnotes.xml": ""}, "cannot be read"),
        ("sample.docx", {"word/document.xml": "<!DOCTYPE a><a/>"}, "DOCTYPE"),
        ("sample.docx", {"_xmlsignatures/sig1.xml": "<a/>"}, "is signed"),
        ("sample.docx", protection("readOnly"), "protected against editing"),
        ("sample.docx", protection("trackedChanges"), "Add --track"),
        ("sample.odt", {"META-INF/manifest.xml": "<m:encryption-data/>"}, "is encrypted"),
        ("sample.odt", (DATA / "sample.docx").read_bytes(), "lacks content.xml"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, change, cause, likelier, write):
    path = write(name, change if isinstance(change, bytes) else (DATA / name).read_bytes())
    if isinstance(change, dict):
        repacked(path, change)
    old, result = path.read_bytes(), likelier("fix", "-w", name)
    assert result.exit_code == 2 and re.search(f"Error: {name}: .*{cause}", result.stderr)
    assert path.read_bytes() == old


def test_any_damage_gets_a_message(sample):
    chance, data = random.Random(1), sample.read_bytes()
    failures = 0
    for _ in range(60):
        at = len(data) - chance.randrange(1, chance.choice([30, 1200, len(data)]))
        sample.write_bytes(data[:at] + chance.randbytes(2) + data[at + 2 :])
        try:
            OfficeDocument.open(sample)
        except LikelierError:
            failures += 1
    assert failures > 10


def test_a_file_that_changed_meanwhile_is_kept(sample):
    document = OfficeDocument.open(sample)
    sample.write_bytes(b"newer")
    with pytest.raises(LikelierError, match="changed while"):
        document.rewrite([Edit(0, 7, "Boxes")])
    assert sample.read_bytes() == b"newer"
