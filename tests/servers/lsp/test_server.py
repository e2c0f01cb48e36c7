import json
import subprocess
import sys
from pathlib import Path

import pytest
from lsp_client import LITERALS, Client, span
from lsprotocol import converters, types

from likelier.servers.lsp.buffer import Buffer

WATER = "A glass of watre.\n"
STRUCTURE = converters.get_converter().structure
# A server whose corrector prints, as a library may, and waits for a file when it meets one word.
SLOW = """
import os, sys, time
from likelier import Corrector
from likelier.servers.lsp import finding_cache
from likelier.cli import main
finding_cache.QUICK = -1
lattice = Corrector.lattice
def slow(self, text, **options):
    print("noise", flush=True)
    os.write(1, b"more noise")
    while "slowly" in text and not os.path.exists("go"):
        time.sleep(0.01)
    return lattice(self, text, **options)
Corrector.lattice = slow
main(["lsp", "--stdio"])
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("root")


@pytest.fixture(scope="module")
def shared(root):
    with Client(cwd=root.parent) as client:
        client.start(root.as_uri(), initializationOptions=None)
        yield client


@pytest.fixture
def client(shared, scratch_folder):
    shared.passed.clear()
    return shared


def uri_of(name):
    return Path(name).resolve().as_uri()


def words(diagnostics):
    return [found["message"].split()[0] for found in diagnostics]


def applied(text, action):
    STRUCTURE(action, types.CodeAction)
    buffer, (edits,) = Buffer("utf-16").edited(0, text), action["edit"]["changes"].values()
    for edit in reversed(edits):
        buffer = buffer.edited(0, edit["newText"], STRUCTURE(edit["range"], types.Range))
    return buffer.text()


def shown(client):
    return client.wait(lambda m: m.get("method") == "window/showMessage")["params"]["message"]


def test_diagnostics_follow_the_text_until_it_is_closed(client):
    uri = uri_of("a b é.md")
    assert client.open(uri, WATER) == [
        {
            "range": span(0, 11, 16),
            "message": "watre -> water",
            "severity": 3,
            "source": "likelier",
            "code": "misspelling",
        }
    ]
    edits = {"range": span(0, 14, 16), "text": "er"}, {"range": span(1, 0, 0), "text": "Teh end."}
    assert words(client.diagnostics(uri, client.change(uri, *edits))) == ["Teh"]
    assert words(client.diagnostics(uri, client.change(uri, {"text": WATER}))) == ["watre"]
    client.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    assert client.diagnostics(uri) == []


def test_positions_count_utf_16_and_only_three_line_ends(client):
    uri, text = uri_of("a.txt"), f"\ufeff{WATER}One\f two\u2028.\r\n\r🚀 Cafe\u0301 {WATER}"
    assert [d["range"] for d in client.open(uri, text)] == [span(0, 12, 17), span(3, 20, 25)]
    (left,) = client.diagnostics(uri, client.change(uri, {"range": span(3, 23, 25), "text": "er"}))
    assert left["range"] == span(0, 12, 17)


def test_each_suggestion_is_a_quick_fix(client, likelier, write):
    text = "🚀 We met at the resturant.\r\n"
    (record,) = json.loads(likelier("check", str(write("a.md", text)), "--format", "json").stdout)
    client.open(uri := uri_of("a.md"), text)
    *fixes, add = client.actions(uri, span(0, 26, 26), only=["quickfix"])
    meant = [suggestion["word"] for suggestion in record["suggestions"]]
    assert [applied(text, fix) for fix in fixes] == [text.replace("resturant", w) for w in meant]
    assert [fix["isPreferred"] for fix in fixes] == [True] + [False] * (len(meant) - 1)
    assert add["title"] == 'Add to .likelier-words.txt: "resturant"'
    assert client.actions(uri, span(0, 0, 16), only=["quickfix"]) == []


def test_fix_all_writes_what_fix_does(client, likelier, write):
    text = "# We recieve it\r\n\r\n# A glass of watre\r\n\r\n🚀 Teh [rest](#we-recieve-it) `teh`."
    write("likelier.toml", "strict = true")
    fixed = likelier("fix", str(write("a.md", text))).stdout_bytes.decode()
    assert fixed == text.replace("watre", "water").replace("Teh", "The")
    client.open(uri := uri_of("a.md"), text)
    (action,) = client.actions(uri, span(0, 0, 0), only=["source.fixAll"])
    assert applied(text, action) == fixed


def test_a_doubled_word_is_removed_with_one_space(client):
    (found,) = client.open(uri := uri_of("a.md"), text := "Open the the door.")
    actions = client.actions(uri, found["range"], only=["quickfix"])
    assert [applied(text, action) for action in actions] == ["Open the door."]


def test_a_word_is_added_by_the_server_for_every_open_file(client, write):
    write("likelier.toml", 'word-files = ["words.txt"]')
    write("words.txt", "one\r\n")
    for uri in (first := uri_of("a.md"), second := uri_of("docs/b.md")):
        client.open(uri, WATER)
    command = client.actions(second, span(0, 12, 12), only=["quickfix"])[-1]["command"]
    assert command.pop("title") == 'Add to words.txt: "watre"'
    client.notify("workspace/executeCommand", command, id="add")
    assert client.diagnostics(first) == client.diagnostics(second) == []
    assert Path("words.txt").read_bytes() == b"one\r\nwatre\r\n"


def test_settings_are_followed_as_they_change_and_break(client, write):
    uri = uri_of("deep/er/a.md")
    assert words(client.open(uri, WATER)) == ["watre"]
    write("likelier.toml", 'words = ["watre"]')
    assert client.diagnostics(uri) == []  # with no word from the client
    write("likelier.toml", "words = [")
    client.notify("workspace/didChangeWatchedFiles", {"changes": []})
    assert "likelier.toml is not valid TOML" in shown(client)
    assert client.diagnostics(uri, client.change(uri, {"text": WATER * 2})) == []
    write("likelier.toml", "")
    client.notify("textDocument/didSave", {"textDocument": {"uri": uri}})
    assert words(client.diagnostics(uri)) == ["watre", "watre"]
    assert not [m for m in client.passed if m.get("method") == "window/showMessage"]


def test_the_clients_settings_may_be_null_empty_or_broken(client):
    client.open(uri := uri_of("a.md"), "Ask Qzxv or Qzxw for the watre.")

    def configure(**params):
        client.notify("workspace/didChangeConfiguration", params)

    for empty in (
        None,
        {},
        [],
        {"likelier": None},
        {"likelier": {"strict": None}},
        {"a": {"b": 1}},
    ):
        configure(settings={"likelier": {"strict": True, "severity": "hint"}})
        assert [found["severity"] for found in client.diagnostics(uri)] == [4, 4, 4]
        configure(settings=empty)
        assert [found["severity"] for found in client.diagnostics(uri)] == [3]
    for broken, cause in [({"strict": 1}, "true or false"), ({"a": 1}, "'a'"), (7, "an object")]:
        configure(settings=broken)
        assert cause in shown(client)
    assert words(client.diagnostics(uri, client.change(uri, {"text": WATER}))) == ["watre"]


@pytest.mark.parametrize(
    ("uri", "language", "text"),
    [
        ("untitled:Untitled-1", "markdown", f"    teh door\n\n{WATER}"),
        ("untitled:Untitled-2", "python", f"teh = 'teh door'  # {WATER}"),
        ("file://", "", WATER),
        ("vscode-notebook-cell:/a.ipynb#W0", "rust", f"let teh = 1; // {WATER}"),
    ],
)
def test_an_untitled_buffer_is_read_by_its_language(client, uri, language, text):
    assert words(client.open(uri, text, language)) == ["watre"]


def test_an_untitled_buffer_adds_words_at_the_root(client, root):
    client.open("untitled:a", "We met at the resturant.")
    command = {"command": "likelier.addWord", "arguments": ["resturant", "untitled:a"]}
    assert client.request("workspace/executeCommand", command)["result"] is None
    assert (root / ".likelier-words.txt").read_text() == "resturant\n"


@pytest.mark.parametrize(
    ("message", "id", "code"),
    [
        (b"{nonsense", None, -32700),
        (b'"\xff"', None, -32700),
        (b"[]", None, -32600),
        (b'{"id": "x", "method": "shutdown"}', "x", -32600),
        ({"id": "x", "method": 3}, "x", -32600),
        ({"id": [], "method": "shutdown"}, None, -32600),
        ({"id": "x", "method": "textDocument/didSave"}, "x", -32600),
        ({"id": "x", "method": "no/such"}, "x", -32601),
        ({"id": "x", "method": "textDocument/codeAction"}, "x", -32602),
        ({"id": "x", "method": "textDocument/codeAction", "params": {"range": 1}}, "x", -32602),
        (
            {"id": "x", "method": "workspace/executeCommand", "params": {"command": "a"}},
            "x",
            -32602,
        ),
    ],
)
def test_a_malformed_request_gets_an_error(client, message, id, code):
    if isinstance(message, dict):
        message = json.dumps({"jsonrpc": "2.0"} | message).encode()
    client.write(message)
    reply = client.wait(lambda message: "error" in message)
    assert (reply["id"], reply["error"]["code"]) == (id, code)
    client.notify("textDocument/didChange", {"textDocument": 1})
    assert words(client.open(uri_of("a.md"), WATER)) == ["watre"]


def test_only_one_word_is_ever_added(client):
    client.open(uri := uri_of("a.md"), WATER)
    for arguments in (None, ["a"], [1, uri], ["a\nb", uri], ["", uri], ["a", uri_of("closed.md")]):
        command = {"command": "likelier.addWord", "arguments": arguments}
        assert client.request("workspace/executeCommand", command)["error"]["code"] == -32602
    assert list(Path().iterdir()) == []


def test_a_whole_session_with_a_slow_and_noisy_corrector(write):
    with Client([sys.executable, "-c", SLOW], stderr=subprocess.DEVNULL) as client:
        assert client.request("shutdown")["error"]["code"] == -32002
        capabilities = LITERALS | {
            "general": {"positionEncodings": ["utf-8", "utf-16"]},
            "workspace": {"workspaceEdit": {"documentChanges": True}},
        }
        options = {"severity": "warning"}
        agreed = client.start(None, capabilities, initializationOptions=options)
        assert agreed["positionEncoding"] == "utf-8"
        client.notify("workspace/didChangeConfiguration", {})
        (found,) = client.open(uri := uri_of("a.md"), f"🚀 {WATER}")
        assert (found["range"], found["severity"]) == (span(0, 16, 21), 2)

        # While it is stuck, it takes more edits than a pipe holds, and answers.
        for number in range(200):
            version = client.change(uri, {"text": f"Go slowly. {WATER}{' ' * 999}{number}"})
        assert "error" in client.request("no/such")
        write("go", "")
        assert words(client.diagnostics(uri, version)) == ["watre"]
        assert client.passed == []
        (change,) = client.actions(uri, span(0, 0, 0))[0]["edit"]["documentChanges"]
        assert change["textDocument"] == {"uri": uri, "version": version}

        # Names far below show that a word is a term. That counts once typing pauses.
        text = "We keep the settings in the bukket here.\n\n" + "It rained.\n\n" * 500
        assert words(client.open(uri, text)) == ["bukket"]
        names = " ".join(f"`bukket_{n}`" for n in range(40))
        version = client.change(uri, {"range": span(1002, 0, 0), "text": names})
        while found := client.diagnostics(uri, version):
            assert words(found) == ["bukket"]

        assert client.request("shutdown")["result"] is None
        assert client.request("shutdown")["error"]["code"] == -32600
        client.notify("exit")
        assert client.process.wait(60) == 0


def test_other_commands_do_not_import_pygls(write):
    write("a.md", WATER)
    code = (
        "import sys; from likelier.cli import main\n"
        "try: main(['--help'], standalone_mode=False); main(['check', 'a.md'])\n"
        "finally: print({'pygls', 'lsprotocol', 'likelier.servers.lsp.live'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.endswith(
        b"set()\n"
    )


def test_values_of_a_later_protocol_are_accepted(scratch_folder):
    formats = {"contentFormat": ["asciidoc"]}
    capabilities = {
        "general": {"positionEncodings": ["utf-7"]},
        "workspace": {"workspaceEdit": {"failureHandling": "x", "resourceOperations": ["copy"]}},
        "textDocument": LITERALS["textDocument"]
        | {"hover": formats, "documentSymbol": {"symbolKind": {"valueSet": [1, 99]}}},
    }
    with Client() as client:
        assert client.start(None, capabilities, trace="compact")["positionEncoding"] == "utf-16"
        (found,) = client.open(uri := uri_of("a.md"), WATER)
        others = [found | {"severity": 9, "tags": [7]}]
        assert client.actions(uri, found["range"], diagnostics=others, triggerKind=5)


@pytest.mark.parametrize("language", ["vb", "gherkin2", "applescript"])
@pytest.mark.parametrize("name", [None, "script", "script.q1"])
def test_code_in_any_language_is_not_taken_for_plain_text(client, language, name):
    uri = uri_of(name) if name else "untitled:code"
    client.open(uri, "Dim adress As String\nCall Send with the adress\n", language)
    assert client.actions(uri, span(0, 0, 0), only=["source.fixAll"]) == []
    assert words(client.open(uri, WATER, "text")) == ["watre"]


def test_a_client_with_no_literals_gets_commands(scratch_folder):
    with Client() as client:
        client.start(None, {})
        (found,) = client.open(uri := uri_of("a.md"), WATER)
        commands = client.actions(uri, found["range"])
        assert all(command.keys() == {"title", "command", "arguments"} for command in commands)
        assert "error" not in client.request("workspace/executeCommand", commands[0])
        (request,) = (m for m in client.passed if m.get("method") == "workspace/applyEdit")
        assert applied(WATER, {"title": ""} | request["params"]) == WATER.replace("tre", "ter")
        client.change(uri, {"text": "Other words."})
        assert client.request("workspace/executeCommand", commands[0])["error"]["code"] == -32801


def test_no_word_is_added_outside_the_project(client, write):
    write("project/.git/HEAD", "")
    Path("project/.likelier-words.txt").symlink_to("../new.txt")
    client.open(uri := uri_of("project/a.md"), WATER)
    command = {"command": "likelier.addWord", "arguments": ["watre", uri]}
    client.notify("workspace/executeCommand", command, id="add")
    assert "leads outside" in shown(client)
    assert not Path("new.txt").exists()
