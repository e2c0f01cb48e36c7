import pytest

from likelier.servers.web.guard import Access

FIX = "/api/fix?text=teh+door"


@pytest.mark.parametrize("path", ["/", FIX, "/v2/languages"])
def test_a_foreign_host_is_refused(client, path):
    for host in ["localhost:8081", "127.0.0.1:9000", "[::1]:8081", "LOCALHOST"]:
        assert client.get(path, headers={"Host": host}).status_code == 200
    for host in ["shop.example", "localhost.example:8081", "a@localhost", "192.0.2.1", ""]:
        assert client.get(path, headers={"Host": host}).status_code == 403


def test_listening_everywhere_takes_any_address_but_no_other_name():
    assert Access("0.0.0.0").is_own_host("192.0.2.1:8081")
    assert not Access("0.0.0.0").is_own_host("shop.example:8081")
    assert Access("desk.example").is_own_host("Desk.example:8081")


@pytest.mark.parametrize("origin", ["https://shop.example", "http://127.0.0.1:3000", "null"])
def test_another_site_gets_nothing(serve, write, origin):
    client, headers = serve(write("a.md", "Teh end.")), {"Origin": origin}
    for response in [
        client.get(FIX, headers=headers),
        client.post("/api/review", headers=headers),
        client.options("/api/review", headers=headers),
        client.get(FIX, headers={"Sec-Fetch-Site": "cross-site"}),
    ]:
        assert response.status_code == 403 and "Access-Control-Allow-Origin" not in response.headers
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize(
    "origin", ["https://shop.example", "moz-extension://1-a", "app://obsidian.md"]
)
def test_invited_sites_and_add_ons_may_check_text_but_send_no_key(serve, origin):
    client, headers = serve(origins={"https://shop.example"}), {"Origin": origin}
    assert client.get(FIX, headers=headers).headers["Access-Control-Allow-Origin"] == origin
    preflight = client.options("/api/review", headers=headers)
    assert preflight.headers["Access-Control-Allow-Headers"] == "Content-Type"


@pytest.mark.parametrize("path", ["/api/review", "/api/review/write", "/api/words"])
def test_files_need_the_key(serve, write, path, tmp_path):
    client = serve(write("a.md", "Teh end."))
    for key in [b"", b"Bearer guess", "Bearer é".encode()]:
        response = client.post(path, json={"word": "teh"}, headers={"Authorization": key})
        assert response.status_code == 401
    assert [file.name for file in tmp_path.iterdir()] == ["a.md"]


def test_only_the_page_s_own_files_are_served(serve, write):
    client = serve(write("a.md", "Private."))
    for path in ["/a.md", "/%2e%2e/app.py", "/page/main.js"]:
        assert client.get(path).status_code == 404
    page = client.get("/")
    assert "<title>Likelier" in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert client.get("/main.js").headers["Content-Type"].startswith("text/javascript")
