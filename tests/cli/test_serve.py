import socket
import sys
from urllib.parse import urlsplit

import httpx2
import pytest
from language_tool_python import LanguageTool
from served import served


def test_a_real_client_is_served_while_another_stalls(write, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write("products.txt", "\ufeffChunky Guacamole Dip\r\n\r\nMild Salsa\r\n")
    with served("--choices", "products.txt") as (page, api):
        address, root = urlsplit(page), api.removesuffix("/v2")
        assert address.hostname == "127.0.0.1" and address.fragment.startswith("key=")
        with socket.create_connection((address.hostname, address.port)) as stalled:
            stalled.sendall(
                b"POST /v2/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
            )
            with LanguageTool("en-US", remote_server=root) as tool:
                assert tool.correct("🚀 A glass of watre, plese.") == "🚀 A glass of water, please."
                tool.disable_spellchecking()
                assert tool.check("A glass of watre.") == []
        with socket.create_connection((address.hostname, address.port), timeout=60) as endless:
            endless.sendall(b"GET / HTTP/1.1\r\nCookie: ".ljust(2**17 + 1, b"a"))
            assert b"past the limit" in endless.recv(1000)
        assert httpx2.post(f"{root}/api/fix", content=b"a" * 2**23).status_code == 413
        found = httpx2.get(f"{root}/api/did-you-mean?word=gaucamole").json()["matches"]
        assert found[0]["choice"] == "Chunky Guacamole Dip"


def test_a_port_that_is_taken(likelier):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = likelier("serve", "--port", str(taken.getsockname()[1]))
    assert result.exit_code == 2 and "--port" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.csv"], "--column"),
        (["--column", "note"], "PATH"),
        (["--classifier", "a.csv"], "a.csv"),
        (["--allow-origin", "shop.example"], "https://"),
        (["--host", ""], "--host"),
    ],
)
def test_bad_usage(likelier, write, arguments, cause):
    write("a.csv", "note\nTeh end\n")
    result = likelier("serve", *arguments)
    assert result.exit_code == 2 and cause in result.stderr


def test_a_plain_install_names_the_extra(likelier, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "needs the serve extra" in likelier("serve").stderr
