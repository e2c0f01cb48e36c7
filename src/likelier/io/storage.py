"""The one model container: settings as JSON and flat arrays, in the safetensors layout.

docs/model-format.md describes the bytes. Reading needs no NumPy.
"""

import json
import mmap
import os
import sys
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from likelier.errors import ModelError
from likelier.io.files import StrPath, replacing

FORMATS = {"spelling": 2, "classifier": 2}  # the newest of each kind that has had more than one
MAX_HEADER = 100_000_000  # bytes; the limit that safetensors sets
_SIGNATURE = b'{"__metadata__":{"likelier":'
_CODES = {
    "U8": "B", "I8": "b", "U16": "H", "I16": "h", "U32": "I", "I32": "i",
    "U64": "Q", "I64": "q", "F32": "f", "F64": "d",
}  # fmt: skip

if sys.byteorder != "little":
    raise ImportError("Likelier's model files need a little-endian machine.")


class Stored(NamedTuple):
    """What a model file holds. Arrays are read-only views, one-dimensional."""

    settings: dict[str, Any]
    arrays: dict[str, memoryview]
    format: int


def save(path: StrPath, kind: str, settings: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    """Write a model atomically. Each array is a buffer of numbers, stored flat."""
    with replacing(path) as file:
        file.writelines(_parts(kind, settings, arrays))


def dumps(kind: str, settings: Mapping[str, Any], arrays: Mapping[str, Any]) -> bytes:
    """The bytes that `save` would write."""
    return b"".join(_parts(kind, settings, arrays))


def load(path: StrPath, kind: str, *, verify: bool = True) -> Stored:
    """Read a model file into memory, so that nothing done to the file later can touch it."""
    with Path(path).open("rb") as file:
        start = file.peek()[: 8 + len(_SIGNATURE)]
        data = file.read() if _SIGNATURE.startswith(start[8:]) else start
    return loads(data, kind, name=os.fspath(path), verify=verify)


def mapped(path: Path, kind: str) -> Stored:
    """Map a model that nobody writes to. It has no checksum taken, which would read every page."""
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return loads(data, kind, name=str(path), verify=False)


def loads(
    data: bytes | mmap.mmap, kind: str, *, name: str = "The model", verify: bool = True
) -> Stored:
    """Read a model from memory. `name` stands for it in messages."""
    view = memoryview(data)
    header, body = _split(view, name)
    about = header.pop("__metadata__")
    _check_identity(about, kind, name)
    try:
        size = max((entry["data_offsets"][1] for entry in header.values()), default=0)
        if len(body) < size:
            raise ModelError(
                f"{name} is truncated: {size - len(body):,} bytes are missing. Copy it again."
            )
        arrays = {key: _array(body, entry) for key, entry in header.items()}
        settings = dict(json.loads(about["settings"]))
        if verify and about["crc32"] != _checksum(about["settings"], header, [body]):
            raise ModelError(f"{name} is damaged: its checksum does not match. Copy it again.")
    except ModelError:
        raise
    except (LookupError, TypeError, ValueError, RecursionError) as error:
        raise _invalid(name) from error
    return Stored(settings, arrays, int(about["likelier"]))


def _parts(
    kind: str, settings: Mapping[str, Any], arrays: Mapping[str, Any]
) -> Iterator[bytes | memoryview]:
    views = {key: memoryview(array) for key, array in arrays.items()}
    header: dict[str, Any] = {}
    body: list[memoryview] = []
    end = 0
    # Widest first keeps every array aligned with no padding, which safetensors forbids.
    for key, view in sorted(views.items(), key=lambda item: (-item[1].itemsize, item[0])):
        code = view.format.lstrip("<=@")
        if code not in set("?bBhHiIlLqQfd"):
            raise TypeError(f"Array {key!r} must hold little-endian integers or 32/64-bit floats.")
        family = "F" if code in "fd" else "U" if code.isupper() else "I"
        header[key] = {
            "dtype": f"{family}{8 * view.itemsize}",
            "shape": [view.nbytes // view.itemsize],
            "data_offsets": [end, end + view.nbytes],
        }
        end += view.nbytes
        if view.nbytes:
            body.append(view.cast("B") if view.c_contiguous else memoryview(view.tobytes()))
    text = json.dumps(settings, sort_keys=True)
    about = {
        "likelier": str(FORMATS.get(kind, 1)),
        "kind": kind,
        "crc32": _checksum(text, header, body),
        "settings": text,
    }
    encoded = json.dumps({"__metadata__": about, **header}, separators=(",", ":")).encode()
    encoded += b" " * (-len(encoded) % 8)
    if len(encoded) > MAX_HEADER:
        raise ModelError(f"The model's settings exceed the limit of {MAX_HEADER:,} bytes.")
    yield len(encoded).to_bytes(8, "little") + encoded
    yield from body


def _checksum(settings: str, header: dict[str, Any], body: list[memoryview]) -> str:
    crc = zlib.crc32(json.dumps([settings, header], sort_keys=True).encode())
    for part in body:
        crc = zlib.crc32(part, crc)
    return f"{crc:08x}"


def _split(view: memoryview, name: str) -> tuple[dict[str, Any], memoryview]:
    size = int.from_bytes(view[:8], "little")
    if not view:
        raise ModelError(f"{name} is empty. Copy or train the model again.")
    if len(view) <= 8 or size > MAX_HEADER or not _SIGNATURE.startswith(view[8:36]):
        raise ModelError(f"{name} is not a Likelier model.")
    if len(view) < 8 + size:
        raise ModelError(f"{name} is truncated: it ends inside its header. Copy it again.")
    try:
        header = json.loads(bytes(view[8 : 8 + size]))
    except (ValueError, RecursionError) as error:
        raise _invalid(name) from error
    if size % 8 or not isinstance(header["__metadata__"], dict):
        raise _invalid(name)
    return header, view[8 + size :]


def _invalid(name: str) -> ModelError:
    return ModelError(f"{name} is damaged: its header is invalid. Copy it again.")


def _check_identity(about: dict[str, Any], kind: str, name: str) -> None:
    if about.get("kind") != kind:
        raise ModelError(f"{name} is a {about.get('kind')} model; a {kind} model is needed here.")
    newest = FORMATS.get(kind, 1)
    if about.get("likelier") not in [str(version + 1) for version in range(newest)]:
        raise ModelError(
            f"{name} has format {about.get('likelier')}; this release reads formats up to "
            f"{newest}. Upgrade Likelier."
        )


def _array(body: memoryview, entry: dict[str, Any]) -> memoryview:
    start, end = entry["data_offsets"]
    array: memoryview = body[start:end].cast(_CODES[entry["dtype"]])  # type: ignore[call-overload]
    if not 0 <= start <= end or start % array.itemsize or [len(array)] != entry["shape"]:
        raise ValueError("an array's offsets do not match its shape")
    return array
