import json

import pytest
from dictionary_fixtures import install  # noqa: F401

from likelier import Corrector


def matches(client, language="en-US", **sent):
    response = client.post("/v2/check", data={"language": language, **sent})
    assert response.status_code == 200, response.text
    return response.json()["matches"]


def cut(text, span):
    units = text.encode("utf-16-le")[2 * span["offset"] :]
    return units[: 2 * span["length"]].decode("utf-16-le")


def test_a_match_has_its_offsets_in_utf16_units(client):
    text = "🚀🚀 It is hot.\r\nA 𠮷 glass of watre, then. Thanks."
    (match,) = matches(client, text=text)
    assert cut(text, match) == cut(match["context"]["text"], match["context"]) == "watre"
    assert match["replacements"][0] == {"value": "water"}
    assert match["sentence"] == "A 𠮷 glass of watre, then."
    assert (match["rule"]["issueType"], match["rule"]["category"]["id"]) == ("misspelling", "TYPOS")


def test_markup_counts_in_offsets_and_is_never_replaced(client):
    annotation = [
        {"markup": "<p title='🚀 recieve'>", "interpretAs": "\n\n"},
        {"text": "A glass of "},
        {"markup": "<b>"},
        {"text": "watre"},
        {"markup": "</b>"},
        {"markup": "&nbsp;", "interpretAs": " "},
        {"text": "at the restur"},
        {"markup": "<i>"},
        {"text": "ant. Wait "},
        {"markup": "{when}", "interpretAs": "untill"},
        {"text": " noon."},
    ]
    sent = "".join(piece.get("text") or piece["markup"] for piece in annotation)
    whole, split = matches(client, data=json.dumps({"annotation": annotation}))
    assert (cut(sent, whole), cut(sent, split)) == ("watre", "restur<i>ant")
    assert whole["replacements"] and not split["replacements"] and "restaurant" in split["message"]
    assert matches(client, data='{"text": "Teh end"}') == matches(client, text="Teh end") != []


def test_dialects(client):
    text = "It is my favourite colour."
    assert matches(client, "en-US", text=text)
    assert matches(client, "auto", text=text, preferredVariants="de-AT,en-US")
    assert not any(matches(client, code, text=text) for code in ("en-GB", "en", "auto", "en-NZ"))


def test_the_server_s_own_model_serves_its_language(serve):
    Corrector.load().with_words(["watre"]).save("mine.likelier")
    assert not matches(client := serve(model="mine.likelier"), "en-US", text="A glass of watre.")
    assert "en-US" not in client.get("/api/about").json()["languages"]


def test_installed_dictionaries_are_listed_and_used(serve, install):  # noqa: F811
    install("fi_FI", "kala talo")
    listed = (client := serve()).get("/v2/languages").json()
    assert {"name": "English (US)", "code": "en", "longCode": "en-US"} in listed
    assert (listed[-1]["code"], listed[-1]["longCode"]) == ("fi", "fi-FI")
    assert matches(client, "fi-FI", text="kala tallo")[0]["replacements"][0] == {"value": "talo"}


def test_rules_can_be_chosen(client):
    text = "A glass of watre."
    rule = matches(client, text=text)[0]["rule"]["id"]
    assert not matches(client, text=text, disabledRules=f"OTHER,{rule}")
    assert not matches(client, text=text, disabledCategories="TYPOS")
    assert not matches(client, text=text, enabledOnly="true", enabledRules="OTHER")
    assert not matches(client, text=text, mode="textLevelOnly")
    assert matches(client, text=text, enabledOnly="true", enabledCategories="TYPOS")
    assert not matches(client, text="Use the xqzvkw now.")
    assert matches(client, text="Use the xqzvkw now.", level="picky")


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"text": "a"}, "language"),
        ({"text": "a", "language": "xx"}, "no language 'xx'"),
        ({"language": "en"}, "text and data"),
        ({"language": "en", "text": "a", "data": "{}"}, "text and data"),
        ({"language": "en", "data": "{"}, "not valid JSON"),
        ({"language": "en", "data": '{"annotation": 1}'}, "annotation"),
        ({"language": "en", "data": '{"annotation": [{"text": "a", "markup": "b"}]}'}, "piece"),
        ({"language": "en", "text": "a", "enabledOnly": "true"}, "enabledRules"),
    ],
)
def test_errors_are_plain_text(client, sent, cause):
    response = client.post("/v2/check", data=sent)
    assert response.status_code == 400
    assert response.text.startswith("Error: ") and cause in response.text
