import io

import pytest

from likelier.checker import stream
from likelier.io import decoding

FRENCH = "Voici la liste des options qui ne sont plus prises en charge dans cette version.\n\n"
SPANISH = "Este paquete permite enviar mensajes a todos los usuarios de una lista.\n\n"
ENGLISH = "This package sends a message to every user on a list, and then it waits for them.\n\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", FRENCH + "| Propriété | Remplacement |\n| --- | --- |\n| `a` | `b` |\n"),
        ("a.rst", "Comando\n=======\n\n" + SPANISH + "* Responsable\n"),
        ("a.html", f"<h1>Exemple</h1><p>{FRENCH}</p><p>{ENGLISH}</p><td>Adresse</td>"),
        (
            "docs/fr/a.md",
            "# Exemple\n\n| Nom | Type | Défaut | Adresse |\n|-|-|-|-|\n\n## Langage\n",
        ),
    ],
)
def test_short_lines_take_the_language_of_their_page(likelier, write, name, text):
    write(name, text)
    assert likelier("check", name).exit_code == 0
    assert likelier("fix", name).stdout == text


def test_english_is_still_fixed(likelier, write):
    write("a.md", FRENCH * 3 + "We stayed in becuase it rained.\n")
    write("b.md", "# Exemple\n\n" + ENGLISH * 5 + FRENCH)
    assert "because" in likelier("fix", "a.md").stdout
    assert likelier("fix", "b.md").stdout.startswith("# Example")


@pytest.mark.parametrize("text", ["Список параметров для Python.", "这是 Python 的参数列表。"])
def test_another_script_is_another_language(likelier, write, text):
    write("a.md", text), write("b.md", ENGLISH * 2 + text)
    assert "1 file is mostly in another language" in likelier("check", ".").stderr


@pytest.mark.parametrize("chunk", [7, 100, 2**16])
def test_a_stream_takes_the_language_of_its_lines_so_far(en, monkeypatch, chunk):
    monkeypatch.setattr(stream, "CHUNK_BYTES", chunk)
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chunk)
    french = f"{FRENCH}Remplacement\n\nAdresse\n\n{ENGLISH * 6}"
    source, sink = io.BufferedReader(io.BytesIO(f"{french}Recieve\n".encode())), io.BytesIO()
    stream.fix_bytes(en, source, sink)
    assert sink.getvalue().decode() == f"{french}Receive\n"
