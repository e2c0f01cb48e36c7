import json
import re
from concurrent.futures import ThreadPoolExecutor
from math import exp
from pathlib import Path
from threading import Event

import pytest

from likelier import NaiveBayes
from likelier.servers.web import texts
from likelier.servers.web.app import PAGE
from likelier.servers.web.calls import MOST_BYTES, MOST_CHARACTERS
from likelier.servers.web.classifying import Classifying


def test_a_query_a_form_and_json_are_alike(client):
    sent = {"text": "A glass of watre at the café & `teh`."}
    for way in ("params", "data", "json"):
        answer = client.post("/api/fix", **{way: sent}).json()
        assert answer == {"text": "A glass of water at the café & `teh`."}


def test_findings_are_those_of_check_in_utf16_units(client, likelier):
    text = "\ufeff🚀 She is taller then me.\r\n𠮷 Plese go."
    findings = client.post("/api/check", json={"text": text}).json()["findings"]
    expected = json.loads(
        likelier("check", "-", "--format", "json", "--explain", stdin=text).stdout
    )
    units = text.encode("utf-16-le")
    words = [units[2 * f["start"] : 2 * f["end"]].decode("utf-16-le") for f in findings]
    assert words == [f["word"] for f in expected] == ["then", "Plese"]
    for ours, theirs in zip(findings, expected, strict=True):
        assert ours["explanation"]["readings"][0] == theirs["explanation"]["readings"][0]


def test_the_confidence_moves_the_decision(client):
    for confidence, correction in [(0.5, "water"), (1, None), (0.8, "water")]:
        sent = {"text": "A glass of watre.", "confidence": confidence}
        (finding,) = client.post("/api/check", json=sent).json()["findings"]
        assert finding["correction"] == correction


def test_an_added_word_counts_at_once(client):
    assert not client.get("/api/suggest?word=resturant").json()["known"]
    assert client.post("/api/words", json={"word": "resturant"}).status_code == 200
    assert Path(".likelier-words.txt").read_text() == "resturant\n"
    assert client.get("/api/check?text=A+good+resturant.").json() == {"findings": []}
    assert client.post("/api/words", json={"word": "one\ntwo"}).status_code == 400


def test_suggest_and_did_you_mean(client, en):
    found = client.get("/api/suggest?word=speling&n=2").json()["suggestions"]
    assert found == [each._asdict() for each in en.suggest("speling", 2)]
    sent = {"word": "stauts", "choices": ["stash", "status"]}
    assert client.post("/api/did-you-mean", json=sent).json()["matches"][0]["choice"] == "status"


def test_half_of_a_surrogate_pair_passes_through(client):
    response = client.post("/api/fix", content=rb'{"text": "\ud83d \u0000\nA glass of watre."}')
    assert response.json()["text"] == "\ud83d \0\nA glass of water."


@pytest.mark.parametrize(
    ("call", "body", "status", "cause"),
    [
        ("fix", b'{"text": ', 400, "not valid JSON"),
        ("fix", b"[" * 100_000, 400, "not valid JSON"),
        ("fix", b"[]", 400, "JSON object"),
        ("fix", b'{"text": 1}', 400, "text must be"),
        ("fix", b"text=%ff", 400, "UTF-8"),
        ("fix", b"a&" * 1000, 400, "parameters"),
        ("fix", b"text=a&confidence=nan", 400, "from 0.5 to 1"),
        ("fix", b"text=a&language=./en.likelier", 400, "no language"),
        ("fix", b"text=a&language=zh", 400, "no language"),
        ("fix", b"text=" + b"a" * (MOST_CHARACTERS + 1), 413, "200,000"),
        ("fix", b"a" * (MOST_BYTES + 1), 413, "4 MiB"),
        ("fix", iter([b"a" * MOST_BYTES, b"a"]), 413, "4 MiB"),
        ("suggest", b"word=a&n=1.5", 400, "whole number"),
        ("did-you-mean", b"word=a", 400, "--choices"),
        ("did-you-mean", b'{"word": "a", "choices": [1]}', 400, "string"),
        ("birthday", b"n=1e9", 400, "from 1 to"),
        ("bayes", b"prevalence=0&sensitivity=1&specificity=1", 400, "impossible"),
        ("classify", b"text=a", 404, "--classifier"),
        ("review", b"", 404, "PATH"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_told_the_cause(client, call, body, status, cause):
    response = client.post(f"/api/{call}", content=body)
    assert response.status_code == status and cause in response.json()["error"]


def test_long_checks_hold_up_no_short_one(client, monkeypatch):
    begun, release, check = Event(), Event(), texts.typos_in

    def slowly(text, pipeline):
        if len(text) > 100:
            begun.set()
            assert release.wait(60)
        return check(text, pipeline)

    monkeypatch.setattr(texts, "typos_in", slowly)
    with client, ThreadPoolExecutor(12) as pool:
        long = [pool.submit(client.post, "/api/fix", json={"text": " " * 9000}) for _ in range(12)]
        assert begun.wait(60)
        short = client.get("/api/fix?text=Teh+door").json()
        done = [each for each in long if each.done()]
        release.set()
        assert (short, done) == ({"text": "The door"}, [])
        assert {each.result().status_code for each in long} == {200}


def test_a_row_s_weights_add_up_to_its_log_odds(serve):
    rows = {"note": ["win win", "see you"], "plan": ["free", "pro"]}
    kinds = {"note": "text", "plan": "categorical"}
    model = NaiveBayes(plain=True, kinds=kinds).fit(rows, ["spam", "ham"])
    client = serve(classifying=Classifying(model))
    why = client.post("/api/classify", json={"row": {"note": "🚀 win", "plan": "free"}}).json()
    spam, ham = (each["probability"] for each in why["probabilities"])
    log_odds = why["prior"] + sum(item["weight"] for item in why["evidence"])
    assert why["prediction"] == "spam" and spam / ham == pytest.approx(exp(log_odds))
    assert (why["spans"][-1]["start"], why["spans"][-1]["end"]) == (3, 6)
    assert client.get("/api/classify?text=see").json()["prediction"] == "ham"
    assert (
        "gold" in client.post("/api/classify", json={"row": {"plan": "gold"}}).json()["warnings"][0]
    )
    assert client.post("/api/classify", json={"row": {"nose": "a"}}).status_code == 400
    about = client.get("/api/classifier").json()
    assert about["columns"][1] == {"name": "plan", "kind": "categorical", "values": ["free", "pro"]}
    assert {each["class"]: each["words"][0]["value"] for each in about["telling"]}["spam"] == "win"


def test_the_calculators(client):
    table = client.get("/api/bayes?prevalence=0.01&sensitivity=0.9&specificity=0.9").json()
    assert table["condition"]["posterior"] == pytest.approx(9 / 108)
    found = client.get("/api/birthday?n=23").json()
    assert found["group"]["exact"] == dict(found["curve"])[23] == pytest.approx(0.5073, abs=1e-4)
    assert all(abs(point["estimate"] - point["exact"]) < 0.1 for point in found["points"])


def test_the_page_has_each_of_its_words_in_both_languages():
    _, english, chinese = re.split(r"const (?:en|zh) = ", (PAGE / "strings.js").read_text("utf-8"))
    names = [set(re.findall(r"^  (\w+): ", part, re.M)) for part in (english, chinese)]
    scripts = "".join(file.read_text("utf-8") for file in PAGE.glob("*.js"))
    assert names[0] == names[1] >= set(re.findall(r"\bt\.(\w+)", scripts)) - {"language"}
