"""Lists of personal words."""

from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.decoding import BOM, UTF_8, detect_codec, read_text
from likelier.io.files import replacing

WORD_FILE = ".likelier-words.txt"  # read wherever it lies, with no setting


def read_words(path: Path) -> list[str]:
    """The words of a personal list. Spaces, commas or lines part them, and # starts a comment."""
    lines = "".join(read_text([path.read_bytes()], path)).splitlines()
    return [word for line in lines for word in line.partition("#")[0].replace(",", " ").split()]


def add_word(path: Path, word: str) -> bool:
    """Add a line to a personal list, in its encoding and line ends, unless it has the word."""
    data = path.read_bytes() if path.exists() else b""
    if data and word in read_words(path):
        return False
    codec = detect_codec(data) or UTF_8
    if not codec.can_encode(word):
        raise LikelierError(f"Cannot add {word} to {path}: {codec.refusal}.")
    text = codec.decode(data).removeprefix(BOM)
    end = "\r\n" if "\r\n" in text else "\n"
    with replacing(path) as file:
        file.write(data + codec.encode((end if text[-1:].strip("\n") else "") + word + end))
    return True
