"""uvicorn's quick HTTP parser, with the limit on headers that it lacks."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MOST_HEADER_BYTES = 2**17


class BoundedProtocol(HttpToolsProtocol):
    """Refuses a request that goes on for long without the end of its headers, or a body."""

    _pending = 0

    def data_received(self, data: bytes) -> None:
        self._pending += len(data)
        super().data_received(data)
        if self._pending > MOST_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response(
                f"The headers are past the limit of {MOST_HEADER_BYTES >> 10} KiB."
            )

    def on_headers_complete(self) -> None:
        self._pending = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._pending = 0
        super().on_body(body)
