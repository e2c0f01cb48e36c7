"""pygls's protocol, with a reply to every request that is malformed or out of turn."""

import json
from enum import Enum, EnumType
from threading import Lock
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import exceptions
from pygls.io_ import StdoutWriter
from pygls.protocol import LanguageServerProtocol, default_converter, lsp_method


def tolerant_converter() -> Any:
    """The protocol says to accept, and keep, values of an enumeration that one does not know."""

    def member(value: object, kind: type[Enum]) -> object:
        return next((known for known in kind if known.value == value), value)

    converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(types).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, member)
    return converter


class SharedWriter(StdoutWriter):
    """Any thread may write a whole message."""

    def __init__(self, sink: BinaryIO) -> None:
        super().__init__(sink)
        self._lock = Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            super().write(data)


class Protocol(LanguageServerProtocol):
    """The server keeps the documents, and not pygls."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.is_initialized = self.is_shut_down = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        return data  # pygls calls this while it parses, and loses the id if it fails

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        id, method = fields.get("id"), fields.get("method")
        is_id = type(id) in (int, str)
        if "method" not in fields and fields.keys() & {"result", "error"}:
            return  # the server awaits no reply
        is_valid = fields.get("jsonrpc") == self.VERSION and is_id == ("id" in fields)
        if not is_valid or not isinstance(method, str):
            refusal = exceptions.JsonRpcInvalidRequest("Expected a message of JSON-RPC 2.0.")
            self.refuse(id if is_id else None, refusal)
            return
        try:
            self._check_turn(method)
            super().handle_message(self._structured(fields, is_id))
        except exceptions.JsonRpcException as error:
            if is_id:
                self.refuse(id, error)

    def refuse(self, id: object, error: exceptions.JsonRpcException) -> None:
        """Reply with an error. With no `id`, the request could not be read."""
        self.send({"id": id, "error": {"code": error.code, "message": error.message}})

    def send(self, message: dict[str, Any]) -> None:
        """Send plain JSON, which is several times as quick as the protocol's classes."""
        body = json.dumps({"jsonrpc": self.VERSION} | message).encode()
        assert self.writer
        self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _check_turn(self, method: str) -> None:
        if method == types.EXIT:
            return
        if not self.is_initialized and method != types.INITIALIZE:
            raise exceptions.JsonRpcServerNotInitialized("The first request must be initialize.")
        if self.is_shut_down:
            raise exceptions.JsonRpcInvalidRequest("The server is shutting down.")

    def _structured(self, fields: dict[str, Any], is_request: bool) -> Any:
        method = fields["method"]
        if method in types.METHOD_TO_TYPES and is_request != bool(self.get_result_type(method)):
            raise exceptions.JsonRpcInvalidRequest(f"{method} is a notification, and takes no id.")
        if method == types.WORKSPACE_DID_CHANGE_CONFIGURATION:
            # Some clients leave out settings that are null.
            params = fields.get("params")
            fields["params"] = {"settings": None} | (params if isinstance(params, dict) else {})
        try:
            return super().structure_message({"params": None} | fields)
        except exceptions.JsonRpcException as error:
            raise exceptions.JsonRpcInvalidParams(f"Invalid parameters for {method}.") from error

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: Any) -> Any:
        self.fm.features[types.TEXT_DOCUMENT_DID_OPEN](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: Any) -> Any:
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)
