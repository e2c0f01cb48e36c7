"""A client of the language server that can also send what no library would."""

import json
import subprocess
import sys
from itertools import count
from queue import Queue
from threading import Thread

PATIENCE = 60  # seconds
DIAGNOSTICS = "textDocument/publishDiagnostics"
LITERALS = {
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
    }
}


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


class Client:
    def __init__(self, command=(sys.executable, "-m", "likelier", "lsp"), **options):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **options)
        self.passed = []  # the messages that nothing waited for
        self._inbox, self._numbers = Queue(), count(1)
        Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def _read(self):
        with self.process.stdout as output:
            while (header := output.readline()).startswith(b"Content-Length: "):
                while output.readline().strip():
                    pass
                self._inbox.put(json.loads(output.read(int(header.split()[1]))))
        self._inbox.put(header)

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, params=None, **more):
        self.write(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more).encode()
        )

    def wait(self, wanted):
        while True:
            message = self._inbox.get(timeout=PATIENCE)
            assert isinstance(message, dict), f"The server ended, or printed {message}"
            if wanted(message):
                return message
            self.passed.append(message)

    def request(self, method, params=None):
        self.notify(method, params, id=(number := next(self._numbers)))
        return self.wait(lambda message: message.get("id") == number)

    def start(self, root=None, capabilities=LITERALS, **more):
        params = {"processId": None, "rootUri": root, "capabilities": capabilities}
        result = self.request("initialize", params | more)["result"]
        self.notify("initialized", {})
        return result["capabilities"]

    def diagnostics(self, uri, version=None):
        """The next that are published for a file, or for that version of it."""

        def wanted(message):
            params = message["params"] if message.get("method") == DIAGNOSTICS else {}
            return params.get("uri") == uri and version in (None, params.get("version"))

        return self.wait(wanted)["params"]["diagnostics"]

    def open(self, uri, text, language="plaintext"):
        version = next(self._numbers)
        item = {"uri": uri, "languageId": language, "version": version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return self.diagnostics(uri, version)

    def change(self, uri, *changes):
        """Returns the new version, and does not wait."""
        document = {"uri": uri, "version": next(self._numbers)}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        return document["version"]

    def actions(self, uri, where, **context):
        params = {
            "textDocument": {"uri": uri},
            "range": where,
            "context": {"diagnostics": []} | context,
        }
        return self.request("textDocument/codeAction", params)["result"]
