"""The packaged extension, in code-server. `make browser` runs this."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from editors.chromium import browser, expect  # noqa: F401

VSIX = Path(__file__).parents[2] / "build" / "likelier.vsix"
SETTINGS = {
    "likelier.path": str(Path(sys.executable).with_name("likelier")),
    "workbench.startupEditor": "none",
    "extensions.autoCheckUpdates": False,
    "chat.disableAIFeatures": True,
}
OFFLINE = "--disable-telemetry", "--disable-update-check", "--disable-proxy"


@pytest.fixture
def code_server(write, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("EXTENSIONS_GALLERY", "{}")
    for scope in ("User", "Machine"):
        write(f"code-server/{scope}/settings.json", json.dumps(SETTINGS))
    program = "code-server", "--extensions-dir", tmp_path / "extensions"
    subprocess.run([*program, "--install-extension", VSIX], check=True, capture_output=True)
    command = [*program, "--auth", "none", "--bind-addr", "127.0.0.1:0", *OFFLINE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as server:
        try:
            yield next(m[0] for line in server.stdout if (m := re.search(r"http://127\S+", line)))
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def test_it_marks_adds_and_fixes(browser, code_server, write):  # noqa: F811
    write("project/likelier.toml", "")
    file = write("project/a.md", "resturant is by the 🚀 door.\n\nA glass of watre.\n")
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{code_server}?folder={file.resolve().parent}")
    page.get_by_role("button", name=re.compile("No, I don't trust")).click()
    page.get_by_role("treeitem", name="a.md").dblclick()
    marks = page.locator(".squiggly-info")
    expect(marks).to_have_count(2)

    page.locator(".view-line").first.click(position={"x": 20, "y": 8})
    page.wait_for_timeout(3000)  # a move of the cursor asks for actions too, and cancels ours
    page.keyboard.press("Control+.")
    expect(page.get_by_text('Change "resturant" to "restaurant"', exact=True)).to_be_visible()
    page.get_by_text("Add to .likelier-words.txt").hover(force=True)
    page.get_by_text("Add to .likelier-words.txt").click(force=True)
    expect(marks).to_have_count(1)
    assert Path("project/.likelier-words.txt").read_text() == "resturant\n"

    page.keyboard.press("F1")
    page.keyboard.type("Likelier: Fix All")
    page.get_by_role("option", name="Fix All Sure Typos").first.click()
    expect(page.locator(".view-lines")).to_contain_text("A glass of water.")
    expect(marks).to_have_count(0)
