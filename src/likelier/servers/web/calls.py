"""What every call shares: its limits, its parameters, a thread to run on, and JSON."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, move_on_after, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from likelier.errors import LikelierError

MOST_BYTES = 2**22  # of a request
MOST_CHARACTERS = 200_000  # of a text
MOST_FIELDS = 100
BODY_SECONDS = 30
TINY_BYTES = 600
LONG_BYTES = 5000  # longer requests take turns, so they never use up the threads of the rest
MOST_WAITING = 32  # of those

Json = dict[str, Any]


@dataclass(frozen=True)
class Parameters:
    """Those of the query, and of a form or a JSON object."""

    given: Json

    @classmethod
    def parse(cls, query: bytes, body: bytes) -> "Parameters":
        try:
            text = body.decode("utf-8-sig")
            is_json = text.lstrip().startswith(("{", "["))
            sent = parse_json(text, "The request") if is_json else _form(text)
            return cls(_form(query.decode()) | sent)
        except UnicodeError:
            raise LikelierError("The request is not in UTF-8.") from None

    def text(self, name: str, default: str | None = None) -> str:
        value = self.given.get(name, default)
        if not isinstance(value, str):
            raise LikelierError(f"The parameter {name} must be given, as text.")
        return limited(value)

    def number(self, name: str, least: float, most: float, default: float | None = None) -> float:
        value: Any = self.given.get(name, default)
        try:
            if not isinstance(value, bool) and least <= float(value) <= most:
                return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
        raise LikelierError(f"The parameter {name} must be a number from {least:,} to {most:,}.")

    def whole(self, name: str, least: int, most: int, default: int | None = None) -> int:
        if not (value := self.number(name, least, most, default)).is_integer():
            raise LikelierError(f"The parameter {name} must be a whole number.")
        return int(value)


def limited(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise HTTPException(413, f"The text is past the limit of {MOST_CHARACTERS:,} characters.")
    return text


def parse_json(text: str, subject: str) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise LikelierError(f"{subject} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise LikelierError(f"{subject} must be a JSON object.")
    return value


def _form(text: str) -> dict[str, str]:
    if text.count("&") >= MOST_FIELDS:
        raise LikelierError(f"The request is past the limit of {MOST_FIELDS} parameters.")
    return dict(parse_qsl(text, keep_blank_values=True, errors="strict"))


def endpoint(
    call: Callable[[Parameters], object], is_quick: Callable[[Parameters], bool] | None = None
) -> Callable[[Request], Awaitable[Response]]:
    """Each call has threads of its own, so that a slow one holds up no other.

    A thread costs as much as a sentence does, so a tiny request that `is_quick` gets none.
    """
    short, long = CapacityLimiter(8), CapacityLimiter(1)

    def answer(query: bytes, body: bytes) -> Response:
        return as_json(call(Parameters.parse(query, body)))

    async def respond(request: Request) -> Response:
        query, body = request.scope["query_string"], await _body(request)
        if is_quick and len(query) + len(body) <= TINY_BYTES:
            sent = Parameters.parse(query, body)
            if is_quick(sent):
                return as_json(call(sent))
        limiter = long if len(query) + len(body) > LONG_BYTES else short
        if limiter is long and long.statistics().tasks_waiting >= MOST_WAITING:
            raise HTTPException(503, "Too many long requests are waiting. Try again later.")
        return await to_thread.run_sync(answer, query, body, limiter=limiter)

    return respond


async def _body(request: Request) -> bytes:
    too_large = HTTPException(413, f"The request is past the limit of {MOST_BYTES >> 20} MiB.")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    body = bytearray()
    with move_on_after(BODY_SECONDS):
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_BYTES:
                raise too_large
        return bytes(body)
    raise HTTPException(408, f"The request did not arrive within {BODY_SECONDS} seconds.")


def as_json(value: object, status: int = 200) -> Response:
    """It is all ASCII, since a text may hold half of a surrogate pair."""
    body = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return Response(body, status, media_type="application/json")


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return error.detail if isinstance(error, HTTPException) else str(error)
