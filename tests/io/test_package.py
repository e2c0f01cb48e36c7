from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest

from likelier import LikelierError
from likelier.io import package
from likelier.io.package import Package


def packed(**parts):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "text", ZIP_STORED)
        for name, content in parts.items():
            archive.writestr(name, content)
    return Package(file, "document")


def test_other_parts_keep_their_order_and_compression():
    packed(Body="<a/>", image="x").rewrite(sink := BytesIO(), {"/body": b"<b/>"}, lambda _: True)
    with ZipFile(sink) as new:
        assert [(e.filename, e.compress_type, new.read(e)) for e in new.infolist()] == [
            ("mimetype", ZIP_STORED, b"text"),
            ("Body", ZIP_DEFLATED, b"<b/>"),
            ("image", ZIP_DEFLATED, b"x"),
        ]


@pytest.mark.parametrize(("xml", "verdict"), [(b"<a/><b/>", True), (b"<a/>", False)])
def test_a_copy_that_does_not_read_back_is_not_written(xml, verdict):
    with pytest.raises(LikelierError, match="did not read back"):
        packed(body="<a/>").rewrite(sink := BytesIO(), {"body": xml}, lambda _: verdict)
    assert not sink.getvalue()


def test_refusals(monkeypatch):
    monkeypatch.setattr(package, "LARGEST_XML", 100)
    with pytest.raises(LikelierError, match="MB of XML"):
        packed(body="x" * 101).read("body")
    with pytest.raises(LikelierError, match="two parts"):
        packed(body="", BODY="")
    with pytest.raises(LikelierError, match="DOCTYPE"):
        packed(**{"_rels/.rels": "<!DOCTYPE a><a/>"}).main_part()
