"""Standard input gets what a text file gets."""

import io
import random

import pytest

from likelier import Corrector
from likelier.checker import stream
from likelier.checker.stream import fix_bytes
from likelier.io import decoding

ENDINGS = ["war and\npeice.", "the last\npeice."]
WRAPPED = "After all those years of hard work, the two countries made\npeice at last.\n"
KEPT = [
    ">>> print(becuase it rained)\nnot becuase\n\n",
    "  $ echo we left becuase it rained\n\n",
    "We left becuase it rained.  # likelier:ignore\n",
    "``` likelier:ignore\n$ ls becuase\n\nnot becuase\n```\n",
]
FIXED = [
    "We left becuase it rained.\n",
    "We all left the garden early on that day, and went home to the\nfire becuase it rained\n",
    "We left becuase it cost $ 5 in the café.\n",
    WRAPPED,
    "\n",
]


def streamed(corrector, data):
    fix_bytes(corrector, io.BufferedReader(io.BytesIO(data)), sink := io.BytesIO())
    return sink.getvalue()


@pytest.mark.parametrize("kept", KEPT)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_sessions_and_ignored_lines_stay(likelier, write, en, kept, end):
    text = f"{FIXED[0]}{kept}{FIXED[0]}".replace("\n", end)
    line = FIXED[0].replace("becuase", "because")
    expected = f"{line}{kept}{line}".replace("\n", end)
    write("a.txt", text)
    assert likelier("fix", "a.txt").stdout_bytes == expected.encode()
    assert likelier("fix", stdin=text.encode()).stdout_bytes == expected.encode()
    assert en.fix(text) == en.fix_many([text])[0] == "".join(en.fix_stream(text)) == expected


def test_a_wrapped_line_keeps_its_context(en):
    texts = [f"After all of that, there was only one thing left: {end}" for end in ENDINGS]
    fixed = [streamed(en, text.encode()).split()[-1] for text in texts]
    assert fixed == [b"peace.", b"piece."]


@pytest.mark.parametrize("seed", range(30))
def test_a_stream_cut_anywhere_agrees_with_the_file(likelier, write, en, monkeypatch, seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(KEPT + FIXED * 2, k=12))
    text = text.replace("\n", chance.choice(["\n", "\r\n", "\r"])).rstrip("\r\n"[: seed % 3])
    data = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    write("a.txt", data)
    expected = likelier("fix", "a.txt").stdout_bytes
    monkeypatch.setattr(stream, "CHUNK_BYTES", 40)
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chance.choice([1, 7, 100]))
    assert streamed(en, data) == expected != data


def test_no_accent_is_written_once_a_pipe_contradicts_its_start(monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    german = Corrector.train(["Der Bär läuft im Wald."] * 50)
    monkeypatch.setattr(stream, "CHUNK_BYTES", 6)
    for middle, last in [("Süß".encode(), "läuft"), ("Süß".encode("cp1252"), "lauft")]:
        source = Pipe(b"Wald.\n" + middle + b"\nDer lauft im Wald.\n")
        fix_bytes(german, io.BufferedReader(source), sink := io.BytesIO())
        assert sink.getvalue().endswith(f"Der {last} im Wald.\n".encode())
