"""Who may call the server.

A page of another site can make a browser send requests here, under its own Origin or, by pointing
its name at this machine, under its own Host. Both are refused. Other users and programs can send
any header, so the calls that reach files also need the key in the printed address.
"""

import re
import socket
from collections.abc import Collection
from dataclasses import dataclass, field
from hmac import compare_digest
from ipaddress import ip_address
from secrets import token_urlsafe

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

EVERYWHERE = "0.0.0.0", "::"
# Browser add-ons, and desktop programs such as Obsidian. No web page has such an origin.
INSTALLED = re.compile(r"(?:chrome-extension|moz-extension|safari-web-extension|app)://[\w.-]+")
POLICY = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


@dataclass(frozen=True)
class Access:
    """The host that the server listens on, other sites that may check text, and the key."""

    host: str = "127.0.0.1"
    origins: Collection[str] = ()
    key: str = field(default_factory=lambda: token_urlsafe(16))

    def is_own_host(self, header: str) -> bool:
        if not (match := _HOST.fullmatch(header.lower())):
            return False
        if (name := match[1] or match[2]) in ("localhost", self.host.lower()):
            return True
        try:  # unlike a name, an address cannot be made to mean another machine
            return ip_address(name).is_loopback or self.host in EVERYWHERE
        except ValueError:
            return self.host in EVERYWHERE and name == socket.gethostname().lower()

    def require_key(self, headers: Headers) -> None:
        given = headers.get("authorization", "")
        if not compare_digest(given.encode(), f"Bearer {self.key}".encode()):
            raise HTTPException(401, "This needs the whole address that likelier serve printed.")


@dataclass(frozen=True)
class Guard:
    """Middleware that refuses foreign requests, and tells browsers what the rest may do."""

    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin", "")
        is_invited = origin in self.access.origins or INSTALLED.fullmatch(origin)
        if origin:
            is_own = origin == f"http://{host}"
        else:  # a link from elsewhere may lead to the page, but an image may make no call
            site = headers.get("sec-fetch-site", "none")
            is_own = site in ("none", "same-origin") or scope["path"] == "/"

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                sent.update(POLICY)
                if is_invited:
                    sent["Access-Control-Allow-Origin"] = origin
            await send(message)

        app = self.app
        if not self.access.is_own_host(host):
            app = PlainTextResponse("Error: The Host header names another machine.", 403)
        elif not (is_own or is_invited):
            app = PlainTextResponse("Error: Another site needs --allow-origin to call this.", 403)
        elif scope["method"] == "OPTIONS":  # the key's header is not among those allowed
            app = Response(None, 204, {"Access-Control-Allow-Headers": "Content-Type"})
        return await app(scope, receive, send_with_policy)
