"""The server's addresses, and the form of its errors."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from likelier.errors import LikelierError
from likelier.servers.web import calculators, languagetool
from likelier.servers.web.calls import Json, Parameters, as_json, describe, endpoint
from likelier.servers.web.guard import Access, Guard
from likelier.servers.web.review import Reviewer
from likelier.servers.web.texts import Texts

if TYPE_CHECKING:
    from likelier.servers.web.classifying import Classifying

PAGE = Path(__file__).with_name("page")
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
TEXT_CALLS = "/v2/check", "/api/check", "/api/fix", "/api/suggest"

Calls = dict[str, Callable[[Parameters], object]]


def application(
    access: Access,
    texts: Texts,
    reviewer: Reviewer | None = None,
    classifying: "Classifying | None" = None,
) -> ASGIApp:
    """The whole server, as an ASGI application."""

    def about(sent: Parameters) -> Json:
        return {
            "languages": texts.languages.distinct(),
            "confidence": texts.pipeline().corrector.confidence,
            "review": reviewer is not None,
            "classify": classifying is not None,
        }

    open_calls: Calls = {
        "/v2/check": partial(languagetool.check, texts),
        "/v2/languages": partial(languagetool.languages, texts),
        "/api/about": about,
        "/api/check": texts.check,
        "/api/fix": texts.fix,
        "/api/suggest": texts.suggest,
        "/api/did-you-mean": texts.did_you_mean,
        "/api/classify": classifying.classify if classifying else _needs("--classifier MODEL"),
        "/api/classifier": classifying.describe if classifying else _needs("--classifier MODEL"),
        "/api/bayes": calculators.bayes,
        "/api/birthday": calculators.birthdays,
    }
    keyed_calls: Calls = {
        "/api/words": texts.add_word,
        "/api/review": reviewer.survey if reviewer else _needs("a PATH"),
        "/api/review/write": reviewer.write if reviewer else _needs("a PATH"),
    }
    routes = [
        *(
            Route(
                path,
                endpoint(call, texts.is_quick if path in TEXT_CALLS else None),
                methods=["GET", "POST"],
            )
            for path, call in open_calls.items()
        ),
        *(_keyed(path, call, access) for path, call in keyed_calls.items()),
        *(_file(file) for file in PAGE.iterdir() if file.suffix in TYPES),
    ]
    failures = HTTPException, LikelierError, OSError, ClientDisconnect
    return Guard(
        Starlette(routes=routes, exception_handlers=dict.fromkeys(failures, _error)), access
    )


def _needs(option: str) -> Callable[[Parameters], object]:
    def refuse(sent: Parameters) -> None:
        raise HTTPException(404, f"Start likelier serve with {option} for this.")

    return refuse


def _keyed(path: str, call: Callable[[Parameters], object], access: Access) -> Route:
    answer = endpoint(call)

    async def respond(request: Request) -> Response:
        access.require_key(request.headers)
        return await answer(request)

    return Route(path, respond, methods=["POST"])


def _file(file: Path) -> Route:
    """Each file of the page has a route, so no path in a request reaches the disk."""

    async def respond(request: Request) -> Response:
        return FileResponse(file, media_type=TYPES[file.suffix])

    return Route("/" + file.name.removesuffix("index.html"), respond)


async def _error(request: Request, error: Exception) -> Response:
    status = 500 if isinstance(error, OSError) else getattr(error, "status_code", 400)
    if request.scope["path"].startswith("/api/"):
        return as_json({"error": describe(error)}, status)
    return PlainTextResponse(f"Error: {describe(error)}".encode(errors="replace"), status)
