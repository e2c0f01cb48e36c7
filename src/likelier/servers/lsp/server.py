"""The language server. One thread takes messages and edits, and another does all the checking."""

import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from itertools import count
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, BinaryIO
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pygls import exceptions, uris
from pygls.io_ import run
from pygls.lsp.server import LanguageServer

from likelier.checker.rules import Switches
from likelier.checker.typos import Typo
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError
from likelier.prose import name_for_language
from likelier.servers.lsp.actions import (
    ADD_WORD,
    APPLY_EDIT,
    FIX_ALL,
    NAME,
    QUICK_FIX,
    Marks,
    as_commands,
    is_wanted,
    is_word,
)
from likelier.servers.lsp.buffer import Buffer, Json
from likelier.servers.lsp.live import LiveFile, Session
from likelier.servers.lsp.preferences import SEVERITIES, Preferences
from likelier.servers.lsp.rpc import Protocol, SharedWriter, tolerant_converter

POLL = 0.5  # seconds between looks at the settings, which not every client can watch
PAUSE = 0.3  # seconds with no edit, after which there is no hurry
LAST_WORK = 5.0  # seconds for which checks that are under way may hold up the end


@dataclass(eq=False)
class OpenFile:
    """The first thread replaces the buffer, and the second fills in the rest."""

    uri: str
    live: LiveFile
    buffer: Buffer
    queued: bool = False
    configuration: object = None  # at its last check, or the error in it
    checked: Buffer | None = None
    typos: list[Typo] = field(default_factory=list)
    published: tuple[Buffer, list[Json]] | None = None


class Server(LanguageServer):
    """Gives each open file the findings of `check`."""

    protocol: Protocol

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            NAME,
            version("likelier"),
            protocol_cls=Protocol,
            converter_factory=tolerant_converter,
            max_workers=1,
        )
        self.session = Session(workspace)
        self.files: dict[str, OpenFile] = {}
        self.initial = self.preferences = Preferences()
        self._publishing = Lock()  # nothing is published for a file once it is closed
        self._faults: dict[str, str] = {}  # that have been shown, by the file that has each
        self._edited_at: float | None = None  # None once there has been a pause
        self._requests = count()
        handlers: dict[str, Callable[[Any], Any]] = {
            types.INITIALIZE: self._initialize,
            types.SHUTDOWN: lambda _: self._shut_down(),
            types.TEXT_DOCUMENT_DID_OPEN: self._open,
            types.TEXT_DOCUMENT_DID_CHANGE: self._change,
            types.TEXT_DOCUMENT_DID_CLOSE: self._close,
            types.TEXT_DOCUMENT_DID_SAVE: lambda _: self._rescan(),
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda _: self._rescan(),
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: lambda sent: self._prefer(sent.settings),
        }
        # pygls sets attributes on a handler, which a method cannot take.
        for method, handler in handlers.items():
            self.feature(method)(partial(handler))
        kinds = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, FIX_ALL])
        self.thread()(
            self.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(lambda p: self._actions(p))
        )
        self.thread()(self.command(ADD_WORD)(lambda *arguments: self._add_word(*arguments)))
        self.thread()(self.command(APPLY_EDIT)(lambda *arguments: self._apply_edit(*arguments)))

    def serve(self, source: BinaryIO, sink: BinaryIO) -> int:
        """Run until the client leaves, and give the exit status that the protocol asks for."""
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # the client is told of each fault
        self.protocol.set_writer(SharedWriter(sink))
        self.thread_pool.submit(int)  # so that two threads do not each make a pool
        Thread(target=self._poll, daemon=True).start()
        try:
            run(Event(), source, self.protocol, error_handler=self._unreadable)
        except SystemExit as ending:
            return int(ending.code or 0)
        self._finish()
        return 0

    def _unreadable(self, error: Exception, _: object) -> None:
        self.protocol.refuse(None, exceptions.JsonRpcParseError.of(error))

    def _finish(self) -> None:
        wait([self.thread_pool.submit(int)], LAST_WORK)

    def _shut_down(self) -> None:
        self.protocol.is_shut_down = True
        self._finish()

    def _initialize(self, params: types.InitializeParams) -> None:
        self.protocol.is_initialized = True
        self._prefer(params.initialization_options)
        self.initial = self.preferences

    def _prefer(self, sent: object) -> None:
        try:
            self.preferences = self.initial.updated(sent)
        except LikelierError as error:
            self._show(str(error))
        self.session.switches = Switches(self.preferences.identifiers, self.preferences.strict)
        self._check_all()

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        live = LiveFile(self.session, self._path(item), item.language_id)
        buffer = Buffer(self.workspace.position_encoding or "utf-16").edited(
            item.version, item.text
        )
        self.files[item.uri] = file = OpenFile(item.uri, live, buffer)
        self._queue(file)

    def _path(self, item: types.TextDocumentItem) -> Path:
        """A buffer that is no file stands at the root, under a name that suits its language."""
        # pygls would turn a byte that is not UTF-8 into another name.
        if (name := uris.to_fs_path(item.uri)) and "\ufffd" in name:
            name = unquote(urlsplit(item.uri).path, errors="surrogateescape")
        if name and not os.path.isdir(name):  # noqa: PTH112 (this never raises)
            return Path(name)
        folders = (uris.to_fs_path(uri) for uri in self.workspace.folders)
        root = self.workspace.root_path or next(filter(None, folders), ".")
        return Path(root, name_for_language(item.language_id) or "untitled")

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        if file := self.files.get(params.text_document.uri):
            buffer = file.buffer
            for change in params.content_changes:
                span = getattr(change, "range", None)
                buffer = buffer.edited(params.text_document.version, change.text, span)
            file.buffer, self._edited_at = buffer, time.monotonic()
            self._queue(file)

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        with self._publishing:
            self.files.pop(params.text_document.uri, None)
            self._publish({"uri": params.text_document.uri, "diagnostics": []})

    def _poll(self) -> None:
        while True:
            time.sleep(POLL)
            with suppress(RuntimeError):  # the process is ending
                self.thread_pool.submit(self._recheck_stale).result()

    def _recheck_stale(self) -> None:
        if self._edited_at and time.monotonic() - self._edited_at > PAUSE:
            self._check_all()  # in no hurry
        for file in list(self.files.values()):
            if _configuration(file) != file.configuration:
                self._queue(file)

    def _rescan(self) -> None:
        self.thread_pool.submit(self.session.rescan)
        self._check_all()

    def _check_all(self) -> None:
        self._edited_at = None
        for file in list(self.files.values()):
            self._queue(file)

    def _queue(self, file: OpenFile) -> None:
        """Edits that come during a check are all covered by one more."""
        if not file.queued:
            file.queued = True
            self.thread_pool.submit(self._check, file)

    def _check(self, file: OpenFile) -> None:
        file.queued = False
        if self.files.get(file.uri) is not file:
            self._faults.pop(file.uri, None)
            return
        buffer, file.configuration = file.buffer, _configuration(file)
        try:
            typos = file.live.review(buffer.text(), hurried=lambda: bool(self._edited_at)).typos
            self._faults.pop(file.uri, None)
        except Exception as error:  # whatever one file does, the others are still served
            typos, fault = [], _describe(error)
            if fault not in self._faults.values():
                self._show(fault)
            self._faults[file.uri] = fault
        for note in self.session.workspace.notes():
            self.window_log_message(types.LogMessageParams(types.MessageType.Info, note))
        file.checked, file.typos = buffer, typos
        diagnostics = list(map(self._marks(file.uri, buffer).diagnostic, typos))
        with self._publishing:
            is_current = self.files.get(file.uri) is file and file.buffer is buffer
            if is_current and file.published != (buffer, diagnostics):
                file.published = buffer, diagnostics
                self._publish(
                    {"uri": file.uri, "version": buffer.version, "diagnostics": diagnostics}
                )
        if self._edited_at:
            self._edited_at = time.monotonic()  # the time that a check took is no pause

    def _actions(self, params: types.CodeActionParams) -> list[Json]:
        if not (file := self.files.get(params.text_document.uri)):
            return []
        if file.checked is not file.buffer or _configuration(file) != file.configuration:
            self._check(file)
        if not (buffer := file.checked) or file.uri in self._faults:
            return []
        typos = file.typos
        marks, only = self._marks(file.uri, buffer), params.context.only
        chosen = marks.chosen(typos, params)
        actions: list[Json] = []
        if chosen and is_wanted(QUICK_FIX, only):
            word_file = self.session.workspace.word_file(file.live.path)
            actions += (action for typo in chosen for action in marks.quick_fixes(typo, word_file))
        # Some clients ask by themselves whenever the cursor moves.
        is_idle = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
        if is_wanted(FIX_ALL, only) and (only or not is_idle):
            if typos or not file.live.is_exact:  # only such a review says what is safe to write
                typos = file.live.review(buffer.text(), fixing=True).typos
            actions += marks.fix_all(typos)
        documents = self.client_capabilities.text_document
        support = documents and documents.code_action
        if support and support.code_action_literal_support:
            return actions
        return list(as_commands(actions, file.uri, buffer.version))

    def _apply_edit(self, *arguments: object) -> None:
        match arguments:
            case str(uri), int(version), dict(edit) if file := self.files.get(uri):
                if file.buffer.version != version:
                    raise exceptions.JsonRpcContentModified("The text has changed since.")
                request = {"id": f"edit-{next(self._requests)}", "params": {"edit": edit}}
                self.protocol.send(request | {"method": types.WORKSPACE_APPLY_EDIT})
            case _:
                raise exceptions.JsonRpcInvalidParams(
                    "Expected an open file, a version and an edit."
                )

    def _add_word(self, *arguments: object) -> None:
        match arguments:
            case str(word), str(uri) if is_word(word) and (file := self.files.get(uri)):
                try:
                    self.session.workspace.accept(word, file.live.path)
                except (OSError, LikelierError) as error:
                    self._show(_describe(error))
                self._check_all()
            case _:
                raise exceptions.JsonRpcInvalidParams("Expected a word and an open file's URI.")

    def _marks(self, uri: str, buffer: Buffer) -> Marks:
        workspace = self.client_capabilities.workspace
        edits = workspace and workspace.workspace_edit
        severity = SEVERITIES.index(self.preferences.severity) + 1
        return Marks(uri, buffer, severity, bool(edits and edits.document_changes))

    def _publish(self, params: Json) -> None:
        self.protocol.send({"method": types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, "params": params})

    def _show(self, fault: str) -> None:
        self.window_show_message(
            types.ShowMessageParams(types.MessageType.Error, f"Likelier: {fault}")
        )


def _configuration(file: OpenFile) -> object:
    try:
        return file.live.configuration()
    except Exception as error:  # the review meets it too, and tells of it
        return _describe(error)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) if isinstance(error, LikelierError) else repr(error)
