"""An editor, as `lake serve` sees one."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path

ROOT = Path(__file__).parents[1]
URI = (ROOT / "Unsaved.lean").as_uri()


def utf16(text):
    return text.encode("utf-16-le")


class Editor:
    def __init__(self, server, text):
        self.server, self.numbers, self.version, self.text, self.diagnostics = server, count(), 0, text, []
        self.ask("initialize", processId=None, rootUri=ROOT.as_uri(), capabilities={})
        self.tell("initialized")
        self.tell("textDocument/didOpen", textDocument={"uri": URI, "languageId": "lean4", "version": 0, "text": text})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def tell(self, method, **params):
        self.send(method=method, params=params)

    def ask(self, method, **params):
        self.send(id=(number := next(self.numbers)), method=method, params=params)
        while True:
            length = int(self.server.stdout.readline().split()[1])
            message = json.loads(self.server.stdout.read(length + 2))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics = message["params"]["diagnostics"]
            elif message.get("id") == number and "method" not in message:
                return message["result"]

    def type(self, text):
        self.version, self.text = self.version + 1, text
        document = {"uri": URI, "version": self.version}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def wait(self):
        """The diagnostics, once the whole file is checked."""
        self.ask("textDocument/waitForDiagnostics", uri=URI, version=self.version)
        return self.diagnostics

    def actions_at(self, word):
        """By their titles, with the cursor before the last `word`."""
        self.wait()
        *above, before = self.text[: self.text.rindex(word)].split("\n")
        place = {"line": len(above), "character": len(utf16(before)) // 2}
        asked = {"textDocument": {"uri": URI}, "range": {"start": place, "end": place}, "context": {"diagnostics": []}}
        return {action["title"]: action for action in self.ask("textDocument/codeAction", **asked)}

    def click(self, word, title):
        (action,) = (action for name, action in self.actions_at(word).items() if name.startswith(title))
        (edit,) = action["edit"]["documentChanges"][0]["edits"]
        start, end = (self.offset(**edit["range"][side]) for side in ("start", "end"))
        self.type(self.text[:start] + edit["newText"] + self.text[end:])

    def offset(self, line, character):
        lines = self.text.splitlines(keepends=True)
        return len("".join(lines[:line]) + utf16(lines[line])[: 2 * character].decode("utf-16-le"))


@contextmanager
def editing(text):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["lake", "serve"], cwd=ROOT, **pipes) as server:
        yield Editor(server, text)
